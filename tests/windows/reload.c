/* Loads and unloads the C API twice, as an engine's editor does. */
#include <statescope/statescope.h>

#include <windows.h>

#define FUNCTION(name) ((__typeof__(name)*)(void (*)(void))GetProcAddress(library, #name))

int main(void) {
  for (int loads = 0; loads < 2; ++loads) {
    const HMODULE library = LoadLibraryA("statescope_c.dll");
    if (library == NULL) return 1;
    const statescope_scope scope =
        FUNCTION(statescope_scope_create)(&(statescope_scope_options){.game = "reload"});
    while (!FUNCTION(statescope_connected)(scope)) Sleep(10);
    FUNCTION(statescope_tick)(scope, 0.016);
    FUNCTION(statescope_scope_destroy)(scope);
    FreeLibrary(library);
    if (GetModuleHandleA("statescope_c.dll") != NULL) return 2;
  }
  return 0;
}
