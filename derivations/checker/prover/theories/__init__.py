"""The trusted mathematics: a record for each kind of atom, a reading for each node, and moves."""
