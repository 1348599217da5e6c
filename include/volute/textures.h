// Texture and surface objects. Each access is a call of `__volute_image_…`, from which Volute learns that a kernel's
// argument is an image, and of what kind.
#pragma once

namespace __volute {
typedef unsigned long long handle;
template <class _T> using quad = _T __attribute__((ext_vector_type(4)));

// In the order of `SHAPES` in src/front/cuda/textures.ts.
enum shape { line, plane, volume, lines, planes, buffer };

#define __VOLUTE_ACCESSES(T, suffix)                                                                                   \
  __device__ quad<T> sample(handle, shape, quad<float>, T) __VOLUTE_IS("__volute_image_sample_" suffix);               \
  __device__ quad<T> read(handle, shape, quad<int>, T) __VOLUTE_IS("__volute_image_read_" suffix);                     \
  __device__ void write(handle, shape, quad<int>, quad<T>) __VOLUTE_IS("__volute_image_write_" suffix);
__VOLUTE_ACCESSES(float, "f") __VOLUTE_ACCESSES(int, "i") __VOLUTE_ACCESSES(unsigned, "ui")
__device__ quad<int> extent(handle, shape) __VOLUTE_IS("__volute_image_extent");

// A texel is a number, or a vector of them.
template <class _T, class = void> struct lanes { typedef _T type; };
template <class _T> struct lanes<_T, decltype(void(_T::x))> { typedef decltype(_T::x) type; };
template <class _T> struct texel {
  typedef typename lanes<_T>::type lane;
  static_assert(sizeof(lane) <= 4, "a texel's channels have at most 32 bits");
  static constexpr int count = sizeof(_T) / sizeof(lane);
  typedef decltype(__builtin_choose_expr(lane(-1) > 0, 0u, +lane())) channel;

  static __VOLUTE_DEVICE _T from(quad<channel> __channels) {
    struct { lane __at[count]; } __lanes;
    for (int __i = 0; __i < count; __i++) __lanes.__at[__i] = __channels[__i];
    return __builtin_bit_cast(_T, __lanes);
  }
  static __VOLUTE_DEVICE quad<channel> channels(_T __texel) {
    quad<channel> __channels = 0;
    for (int __i = 0; __i < count; __i++) __channels[__i] = ((lane *)&__texel)[__i];
    return __channels;
  }
};

template <shape __shape> __VOLUTE_DEVICE bool holds(handle __h, quad<int> __at) {
  auto __inside = quad<unsigned>(__at) < quad<unsigned>(extent(__h, __shape));
  return __inside.x && __inside.y && __inside.z;
}

// Outside the image, a read gives zero and a write does nothing, unless the mode clamps or traps.
template <shape __shape> __VOLUTE_DEVICE bool place(handle __h, quad<int> &__at, int __mode) {
  if (holds<__shape>(__h, __at)) return true;
  if (__mode == cudaBoundaryModeTrap) __trap();
  for (int __i = 0; __i < 3; __i++) __at[__i] = min(max(__at[__i], 0), extent(__h, __shape)[__i] - 1);
  return __mode == cudaBoundaryModeClamp;
}

template <class _T, shape __shape> __VOLUTE_DEVICE _T load(handle __h, quad<int> __at, int __mode) {
  return place<__shape>(__h, __at, __mode) ? texel<_T>::from(read(__h, __shape, __at, typename texel<_T>::channel())) : _T();
}

template <shape __shape, class _T> __VOLUTE_DEVICE void store(_T __texel, handle __h, quad<int> __at, int __mode) {
  if (place<__shape>(__h, __at, __mode)) write(__h, __shape, __at, texel<_T>::channels(__texel));
}

// A cube map is six layers: +x, -x, +y, -y, +z, -z. A direction's longest axis picks one.
__VOLUTE_DEVICE quad<float> on_cube(float __x, float __y, float __z, int __cube) {
  float __m = fmaxf(fmaxf(fabsf(__x), fabsf(__y)), fabsf(__z));
  quad<float> __at = fabsf(__z) == __m   ? quad<float>{__z < 0 ? -__x : __x, -__y, 4.f + (__z < 0)}
                     : fabsf(__y) == __m ? quad<float>{__x, __y < 0 ? -__z : __z, 2.f + (__y < 0)}
                                         : quad<float>{__x < 0 ? __z : -__z, -__y, 0.f + (__x < 0)};
  return quad<float>{(__at.x / __m + 1) / 2, (__at.y / __m + 1) / 2, __at.z + 6 * __cube};
}
} // namespace __volute

#define __VOLUTE_LIST(...) __VA_ARGS__
// Each read gives its texel, or stores it through a first argument.
#define __VOLUTE_READ(name, parameters, ...)                                                                           \
  template <class _T> __VOLUTE_DEVICE _T name(__volute::handle __h, __VOLUTE_LIST parameters) { return __VA_ARGS__; }  \
  template <class _T> __VOLUTE_DEVICE void name(_T *__to, __volute::handle __h, __VOLUTE_LIST parameters) { *__to = (__VA_ARGS__); }

#define __VOLUTE_TEXTURE(name, shape, parameters, ...)                                                                 \
  __VOLUTE_READ(name, parameters, __volute::texel<_T>::from(__volute::sample(__h, __volute::shape, __volute::quad<float>{__VA_ARGS__}, typename __volute::texel<_T>::channel())))
__VOLUTE_TEXTURE(tex1D, line, (float __x), __x)
__VOLUTE_TEXTURE(tex2D, plane, (float __x, float __y), __x, __y)
__VOLUTE_TEXTURE(tex3D, volume, (float __x, float __y, float __z), __x, __y, __z)
__VOLUTE_TEXTURE(tex1DLayered, lines, (float __x, int __layer), __x, float(__layer))
__VOLUTE_TEXTURE(tex2DLayered, planes, (float __x, float __y, int __layer), __x, __y, float(__layer))
__VOLUTE_TEXTURE(texCubemap, planes, (float __x, float __y, float __z), __volute::on_cube(__x, __y, __z, 0))
__VOLUTE_TEXTURE(texCubemapLayered, planes, (float __x, float __y, float __z, int __layer), __volute::on_cube(__x, __y, __z, __layer))
__VOLUTE_READ(tex1Dfetch, (int __x), __volute::load<_T, __volute::buffer>(__h, __volute::quad<int>{__x}, cudaBoundaryModeZero))

// A surface's x counts bytes.
#define __VOLUTE_SURFACE(name, shape, parameters, ...)                                                                 \
  __VOLUTE_READ(name##read, (__VOLUTE_LIST parameters, int __mode = cudaBoundaryModeTrap),                             \
                __volute::load<_T, __volute::shape>(__h, __volute::quad<int>{__x / int(sizeof(_T)), __VA_ARGS__}, __mode)) \
  template <class _T> __VOLUTE_DEVICE void name##write(_T __texel, __volute::handle __h, __VOLUTE_LIST parameters, int __mode = cudaBoundaryModeTrap) { \
    __volute::store<__volute::shape>(__texel, __h, __volute::quad<int>{__x / int(sizeof(_T)), __VA_ARGS__}, __mode);   \
  }
__VOLUTE_SURFACE(surf1D, line, (int __x), 0)
__VOLUTE_SURFACE(surf2D, plane, (int __x, int __y), __y)
__VOLUTE_SURFACE(surf3D, volume, (int __x, int __y, int __z), __y, __z)
__VOLUTE_SURFACE(surf1DLayered, lines, (int __x, int __layer), __layer)
__VOLUTE_SURFACE(surf2DLayered, planes, (int __x, int __y, int __layer), __y, __layer)

#define __VOLUTE_NO_TEXTURE(name, what)                                                                                \
  template <class _T, class... _A> __VOLUTE_DEVICE _T name(__volute::handle, _A...) { return __volute_unsupported(#name " needs " what ", which Volute's images lack"), _T(); }
#define __VOLUTE_NO_LEVELS(name) __VOLUTE_NO_TEXTURE(name##Lod, "mipmaps") __VOLUTE_NO_TEXTURE(name##Grad, "mipmaps")
__VOLUTE_NO_LEVELS(tex1D) __VOLUTE_NO_LEVELS(tex2D) __VOLUTE_NO_LEVELS(tex3D) __VOLUTE_NO_LEVELS(tex1DLayered)
__VOLUTE_NO_LEVELS(tex2DLayered) __VOLUTE_NO_LEVELS(texCubemap) __VOLUTE_NO_TEXTURE(tex2Dgather, "texel gathering")
