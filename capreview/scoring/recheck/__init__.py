"""Testing any model's captions against what a study's corrections have shown about its clips."""
