"""A leader and its workers, who know only what they see, the pocket map, and what they are told."""
