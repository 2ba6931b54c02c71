"""From sites and files to stored documents."""
