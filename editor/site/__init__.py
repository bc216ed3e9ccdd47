"""What joins the features into a server: settings, URLs, the database as a whole, and the commands."""
