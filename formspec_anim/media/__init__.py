"""All that a form refers to: files by name, text, textures, meshes and scenes."""
