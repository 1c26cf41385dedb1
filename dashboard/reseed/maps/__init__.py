"""Maps of a space: the neighbour graph, PCA, t-SNE, UMAP, alignment, the sweep and its cache."""
