"""The states of each kind's search, in words and on the stage of its film."""
