"""What all features share: actions, access, the database as a Store, and the bases of forms, pages and API calls."""
