open stall:counter
