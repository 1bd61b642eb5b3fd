"""Any scenario as a PettingZoo environment. An agent spells each action, one word a step."""
