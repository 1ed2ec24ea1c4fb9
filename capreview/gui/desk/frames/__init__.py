"""The small frames at the desk: the contact sheet, the frames on the cards, and the pins."""
