"""Finding textures, meshes and translations by file name, as the engine does."""
