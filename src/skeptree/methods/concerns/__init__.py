"""Tree-of-Concerns: skeptics raise concerns, an advocate defends, a moderator and a panel judge."""
