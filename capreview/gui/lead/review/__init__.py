"""The Review step: handing out rounds, taking work back, and what needs the lead."""
