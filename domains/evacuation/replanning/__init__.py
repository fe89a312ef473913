"""Planning anew in mid-course: what stands, the evacuation that remains, and few changes."""
