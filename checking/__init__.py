"""Solving, refereeing and the verdict. Nothing here prints."""
