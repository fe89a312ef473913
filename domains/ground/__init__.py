"""The keys that give routes and wildfires their terrain."""
