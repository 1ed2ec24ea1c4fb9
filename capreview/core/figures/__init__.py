"""What every kind of score is made of: rates, intervals, tables and their JSON."""
