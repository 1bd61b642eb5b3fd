"""A campaign in progress, and bots that play one through."""
