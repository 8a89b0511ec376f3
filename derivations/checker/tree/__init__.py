"""What every stage shares: typed nodes, their constructors, sizes and printer, and claims."""
