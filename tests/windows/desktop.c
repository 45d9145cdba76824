/* Stands for a user's desktop.
 *   desktop        starts statescope.exe as a double click does, and gives its exit code
 *   desktop URL    is the browser, which notes the URL in shown.txt */
#include <stdio.h>
#include <windows.h>

static int show(const char* url) {
  FILE* const shown = fopen("shown.txt", "ab");
  return shown == NULL || fprintf(shown, "%s\n", url) < 0 || fclose(shown) != 0;
}

int main(int argc, char** argv) {
  if (argc > 1) return show(argv[1]);

  /* The job ends it, but not its browser, when this ends. */
  const HANDLE job = CreateJobObjectA(NULL, NULL);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                     JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                     JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK};
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);

  /* A console of its own, without the window that would need a display. */
  char line[] = "statescope.exe";
  STARTUPINFOA start = {.cb = sizeof start};
  PROCESS_INFORMATION child;
  if (!CreateProcessA(NULL, line, NULL, NULL, FALSE, CREATE_NO_WINDOW, NULL, NULL, &start, &child))
    return 100;
  AssignProcessToJobObject(job, child.hProcess);
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD code = 0;
  GetExitCodeProcess(child.hProcess, &code);
  return (int)code;
}
