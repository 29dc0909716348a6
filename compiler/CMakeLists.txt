# csimc
