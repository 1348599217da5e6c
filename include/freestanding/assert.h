// This folder stands in for headers that a host compiler has and clang may lack, as in a browser.
// It is searched last.
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
__host__ void __assert_fail(const char *, const char *, unsigned, const char *);
