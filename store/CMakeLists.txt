sonde_module(store USES core LINKS hdf5::hdf5 hdf5::hdf5_hl)
