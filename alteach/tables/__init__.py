"""Users' own tables: reading them as people save them, and comparing strategies on them."""
