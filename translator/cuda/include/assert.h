// Like the C library's, this may be included again with another NDEBUG.
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : ((void)printf("Assertion `%s` failed.\n", #__VA_ARGS__), uncuda_device::fail(710)))
#endif
