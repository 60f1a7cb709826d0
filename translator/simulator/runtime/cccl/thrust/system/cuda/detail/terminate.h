// Only the device pass includes this, and the simulator keeps the host pass's libraries.
