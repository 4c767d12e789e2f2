// Its command line shows whether ulpgate has changed the flags of its parent.
