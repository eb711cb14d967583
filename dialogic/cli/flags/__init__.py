"""Each command's arguments. These import nothing heavy, so that --help is instant."""
