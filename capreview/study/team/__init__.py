"""Running a team: settings, packs, merging, rulings and mending."""
