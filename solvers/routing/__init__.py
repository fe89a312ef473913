"""What suggests plans and prices, for rescue and evacuation alike."""
