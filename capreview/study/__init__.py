"""What a person does to a study. Commands, windows and Python all come in through `study.Study`."""
