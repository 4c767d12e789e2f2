// An executable needs a source file. All of `ulpgate` comes from the target ulpgate::main.
