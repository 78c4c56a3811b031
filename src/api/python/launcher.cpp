// The base of the Python package's `Launcher`. Through ctypes, a launch would cost more in Python than in the
// driver.
//
// It takes what a loop launches with: plain numbers, and device arrays of a layout that has passed before.
// For all else, errors too, it calls the subclass's `_launch`.

#define Py_LIMITED_API 0x030B0000  // NOLINT(readability-identifier-naming)
#include <Python.h>

#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <utility>

#include "api/include/kzig.h"

namespace {

constexpr Py_ssize_t kMostParameters = 32;

using Reference = std::unique_ptr<PyObject, decltype([](PyObject* object) { Py_DecRef(object); })>;

struct Launcher {
  PyObject base;
  /// `kzig_launch`, of whichever library the package has loaded.
  decltype(&kzig_launch) launch;
  /// The subclass keeps these three alive.
  kzig_module* module;
  const char* kernel;
  const kzig_grid* grid;
  /// A tuple. For each parameter it has the code that `struct` gives its type, as a number; or else the set
  /// of the array headers that suit it.
  PyObject* plan;
  /// `DeviceArray`, which the subclass also keeps alive.
  PyTypeObject* arrayType;
};

/// The attributes of `DeviceArray` and of its buffer, as interned strings.
struct {
  PyObject* header;
  PyObject* argument;
  PyObject* buffer;
  PyObject* isShared;
} names;

// Each of these returns false for what it cannot take, and may then have set an exception.

template <typename Integer>
bool storeInteger(PyObject* value, uint64_t& bits, size_t& size) {
  const long long number = PyLong_AsLongLong(value);
  bits = number;
  size = sizeof(Integer);
  return std::in_range<Integer>(number) && (number != -1 || PyErr_Occurred() == nullptr);
}

template <typename Real>
bool storeReal(PyObject* value, uint64_t& bits, size_t& size) {
  const double wide = PyFloat_AsDouble(value);
  const auto number = static_cast<Real>(wide);
  std::memcpy(&bits, &number, sizeof number);
  size = sizeof number;
  return std::isinf(number) == std::isinf(wide) && (wide != -1 || PyErr_Occurred() == nullptr);
}

bool storeNumber(long code, PyObject* value, uint64_t& bits, size_t& size) {
  switch (code) {
    case 'b': return storeInteger<int8_t>(value, bits, size);
    case 'B': return storeInteger<uint8_t>(value, bits, size);
    case 'h': return storeInteger<int16_t>(value, bits, size);
    case 'H': return storeInteger<uint16_t>(value, bits, size);
    case 'i': return storeInteger<int32_t>(value, bits, size);
    case 'I': return storeInteger<uint32_t>(value, bits, size);
    case 'q': return storeInteger<int64_t>(value, bits, size);
    case 'Q': return storeInteger<uint64_t>(value, bits, size);
    case 'f': return storeReal<float>(value, bits, size);
    case 'd': return storeReal<double>(value, bits, size);
    default: return false;
  }
}

bool storeArray(PyObject* layouts, PyObject* array, kzig_argument& argument) {
  const Reference header(PyObject_GetAttr(array, names.header));
  if (header == nullptr || PySet_Contains(layouts, header.get()) != 1) return false;
  const Reference buffer(PyObject_GetAttr(array, names.buffer));
  if (buffer == nullptr || Reference(PyObject_GetAttr(buffer.get(), names.isShared)).get() != Py_False)
    return false;
  const Reference bytes(PyObject_GetAttr(array, names.argument));
  if (bytes == nullptr || PyBytes_Size(bytes.get()) != sizeof argument) return false;
  std::memcpy(&argument, PyBytes_AsString(bytes.get()), sizeof argument);
  return true;
}

bool tryToLaunch(const Launcher& self, PyObject* values) {
  const Py_ssize_t count = PyTuple_Size(values);
  if (count != PyTuple_Size(self.plan) || count > kMostParameters) return false;
  std::array<kzig_argument, kMostParameters> arguments;
  std::array<uint64_t, kMostParameters> numbers;
  for (Py_ssize_t index = 0; index < count; ++index) {
    PyObject* rule = PyTuple_GetItem(self.plan, index);
    PyObject* value = PyTuple_GetItem(values, index);
    kzig_argument& argument = arguments[index] = {.value = &numbers[index]};
    const bool isStored = PyLong_CheckExact(rule)
                              ? storeNumber(PyLong_AsLong(rule), value, numbers[index], argument.size)
                              : Py_TYPE(value) == self.arrayType && storeArray(rule, value, argument);
    if (!isStored) return false;
  }
  // The call blocks while the device's queue is full.
  PyThreadState* thread = PyEval_SaveThread();
  const kzig_result result = self.launch(self.module, self.kernel, self.grid, arguments.data(), count);
  PyEval_RestoreThread(thread);
  return result == KZIG_OK;
}

PyObject* call(PyObject* object, PyObject* positional, PyObject* named) {
  const auto& self = *reinterpret_cast<Launcher*>(object);
  const bool hasNames = named != nullptr && PyDict_Size(named) != 0;
  if (!hasNames && self.plan != nullptr && tryToLaunch(self, positional)) return Py_NewRef(Py_None);
  PyErr_Clear();
  return PyObject_CallMethod(object, "_launch", "OO", positional, hasNames ? named : Py_None);
}

int initialize(PyObject* object, PyObject* positional, PyObject* /*named*/) {
  auto& self = *reinterpret_cast<Launcher*>(object);
  PyObject* plan = nullptr;
  if (PyArg_ParseTuple(positional, "KKyKO!O!", &self.launch, &self.module, &self.kernel, &self.grid,
                       &PyType_Type, &self.arrayType, &PyTuple_Type, &plan) == 0)
    return -1;
  Py_DecRef(std::exchange(self.plan, Py_NewRef(plan)));
  return 0;
}

void deallocate(PyObject* object) {
  PyTypeObject* type = Py_TYPE(object);
  Py_DecRef(reinterpret_cast<Launcher*>(object)->plan);
  reinterpret_cast<freefunc>(PyType_GetSlot(type, Py_tp_free))(object);
  Py_DecRef(reinterpret_cast<PyObject*>(type));
}

}  // namespace

PyMODINIT_FUNC PyInit_kzig_launcher() {  // NOLINT(readability-identifier-naming)
  static auto slots = std::to_array<PyType_Slot>({{Py_tp_init, reinterpret_cast<void*>(initialize)},
                                                  {Py_tp_call, reinterpret_cast<void*>(call)},
                                                  {Py_tp_dealloc, reinterpret_cast<void*>(deallocate)},
                                                  {}});
  static PyType_Spec spec = {.name = "kzig_launcher.Base",
                             .basicsize = sizeof(Launcher),
                             .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                             .slots = slots.data()};
  static PyModuleDef definition = {.m_base = PyModuleDef_HEAD_INIT, .m_name = "kzig_launcher", .m_size = -1};

  names = {PyUnicode_InternFromString("_header"), PyUnicode_InternFromString("_argument"),
           PyUnicode_InternFromString("_buffer"), PyUnicode_InternFromString("is_shared")};
  if (PyErr_Occurred() != nullptr) return nullptr;
  const Reference type(PyType_FromSpec(&spec));
  Reference module(type != nullptr ? PyModule_Create(&definition) : nullptr);
  if (module == nullptr || PyModule_AddObjectRef(module.get(), "Base", type.get()) != 0) return nullptr;
  return module.release();
}
