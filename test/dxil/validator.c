/* Has Microsoft's dxil.dll validate and sign DXIL containers. A Windows program, which test/runner/dxil_validator.py
 * builds and runs under Wine.
 *
 * Each line of standard input is a path. For each it prints a line that starts with "valid " or "invalid ", and
 * after the second the reasons. A container is valid only if its digest is the one that the validator gives it.
 */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { DIGEST_OFFSET = 4, DIGEST_BYTES = 16, SIGN_IN_PLACE = 1 };

/* ---- The interfaces of Microsoft's dxcapi.h, as far as they are used */

static const GUID validator_class = {0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}};
static const GUID validator_interface = {0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}};

typedef struct {
  HRESULT (*query_interface)(void *self, const GUID *id, void **result);
  ULONG (*add_reference)(void *self);
  ULONG (*release)(void *self);
} UnknownMethods;

typedef struct Blob Blob;
typedef struct {
  UnknownMethods unknown;
  void *(*data)(Blob *self);
  SIZE_T (*size)(Blob *self);
} BlobMethods;
struct Blob {
  const BlobMethods *methods;
};

typedef struct Result Result;
typedef struct {
  UnknownMethods unknown;
  HRESULT (*status)(Result *self, HRESULT *status);
  HRESULT (*product)(Result *self, Blob **product);
  HRESULT (*errors)(Result *self, Blob **text);
} ResultMethods;
struct Result {
  const ResultMethods *methods;
};

typedef struct Validator Validator;
typedef struct {
  UnknownMethods unknown;
  HRESULT (*validate)(Validator *self, Blob *container, UINT32 flags, Result **result);
} ValidatorMethods;
struct Validator {
  const ValidatorMethods *methods;
};

typedef HRESULT CreateInstance(const GUID *class_id, const GUID *interface_id, Validator **result);

/* ---- A file as a blob. It outlives all references to it, so it does not count them. */

typedef struct {
  Blob blob;
  char *bytes;
  size_t size;
} File;

static HRESULT file_query_interface(void *self, const GUID *id, void **result) {
  (void)self;
  (void)id;
  *result = NULL;
  return E_NOINTERFACE;
}

static ULONG file_count_reference(void *self) {
  (void)self;
  return 1;
}

static void *file_data(Blob *self) { return ((File *)self)->bytes; }

static SIZE_T file_size(Blob *self) { return ((File *)self)->size; }

static const BlobMethods file_methods = {
    {file_query_interface, file_count_reference, file_count_reference}, file_data, file_size};

static void require(bool holds, const char *complaint, const char *subject) {
  if (holds) return;
  fprintf(stderr, "error: %s %s\n", complaint, subject);
  exit(2);
}

static File read_file(const char *path) {
  FILE *stream = fopen(path, "rb");
  require(stream != NULL && fseek(stream, 0, SEEK_END) == 0, "cannot open", path);
  File file = {.blob = {&file_methods}, .size = ftell(stream)};
  require(file.size >= DIGEST_OFFSET + DIGEST_BYTES, "there is no container in", path);
  file.bytes = malloc(file.size);
  rewind(stream);
  require(file.bytes != NULL && fread(file.bytes, 1, file.size, stream) == file.size, "cannot read", path);
  fclose(stream);
  return file;
}

/* ---- Validation */

static void print_errors(Result *result) {
  Blob *text = NULL;
  if (FAILED(result->methods->errors(result, &text)) || text == NULL) return;
  printf("%.*s\n", (int)text->methods->size(text), (const char *)text->methods->data(text));
  text->methods->unknown.release(text);
}

static void judge(Validator *validator, const char *path) {
  File file = read_file(path);
  char *digest = file.bytes + DIGEST_OFFSET;
  char claimed[DIGEST_BYTES];
  memcpy(claimed, digest, DIGEST_BYTES);
  memset(digest, 0, DIGEST_BYTES);

  Result *result = NULL;
  HRESULT status = validator->methods->validate(validator, &file.blob, SIGN_IN_PLACE, &result);
  require(SUCCEEDED(status) && SUCCEEDED(result->methods->status(result, &status)), "no verdict on", path);
  if (FAILED(status)) {
    printf("invalid %s\n", path);
    print_errors(result);
  } else if (memcmp(claimed, digest, DIGEST_BYTES) != 0) {
    printf("invalid %s\nits digest is not the one that the validator gives it\n", path);
  } else {
    printf("valid %s\n", path);
  }
  fflush(stdout);
  result->methods->unknown.release(result);
  free(file.bytes);
}

int main(void) {
  const HMODULE library = LoadLibraryA("dxil.dll");
  require(library != NULL, "cannot load", "dxil.dll");
  CreateInstance *create = (CreateInstance *)(void (*)(void))GetProcAddress(library, "DxcCreateInstance");
  Validator *validator = NULL;
  require(create != NULL && SUCCEEDED(create(&validator_class, &validator_interface, &validator)),
          "there is no validator in", "dxil.dll");

  char path[MAX_PATH];
  while (fgets(path, sizeof path, stdin) != NULL) {
    path[strcspn(path, "\n")] = '\0';
    judge(validator, path);
  }
  return 0;
}
