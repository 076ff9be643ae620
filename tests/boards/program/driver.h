#ifndef AIEUTIL_TESTS_DRIVER_H
#define AIEUTIL_TESTS_DRIVER_H

/* `socket` leads to the test, which plays the kernel. With no one there, every call succeeds. */
void use_driver(const char* socket, const char* name);
/* What the next ioctl stands for. */
void begin_step(const char* step, unsigned handle);
/* Has the test carry the step out. Gives its value, or minus its errno. */
int ask_kernel(void);

#endif
