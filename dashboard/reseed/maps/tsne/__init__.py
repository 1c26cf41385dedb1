"""t-SNE: affinities from the neighbour graph, the two forces, and the descent that balances them."""
