"""What goes on paper: the rulebook with its kit, and reports of playtests."""
