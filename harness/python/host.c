/* The program is not linked to Python. It asks the user's own interpreter for its shared library,
 * and loads that, so any version and any virtual environment will do. It calls only functions of
 * Python's stable ABI, and leaves the rest to crowdcut/plugin.py, which it carries as text. */
#include "harness/python/host.h"

#include <dlfcn.h>
#include <glib.h>
#include <wchar.h>

#include "partitioners/core/status.h"
#include "scenarios/boxes.h"

extern const char python_abi[], python_call[], python_plugin[];

#define CHOSEN "CROWDCUT_PYTHON"

/* Prints the interpreter, its library and what it lacks. The second name for the library is for a
 * Python that was linked statically or has been moved, as conda's. */
static const char PROBE[] =
    "import sys\n"
    "sys.path[:] = filter(None, sys.path)\n"
    "import os, sysconfig, importlib.util\n"
    "get = lambda name: str(sysconfig.get_config_var(name))\n"
    "names = [get('LIBDIR') + '/' + get('INSTSONAME'),\n"
    "         sys.base_prefix + '/lib/libpython' + get('LDVERSION') + '.so.1.0']\n"
    "found = [name for name in names if '.so' in name and os.path.exists(name)] + ['']\n"
    "print(sys.executable, found[0],\n"
    "      'is older than 3.9' if sys.version_info < (3, 9) else\n"
    "      'lacks NumPy; install it there' if not importlib.util.find_spec('numpy') else\n"
    "      'lacks its shared library; install libpython' + get('VERSION') if not found[0] else\n"
    "      '', sep='\\n')\n";

enum { EXECUTABLE, LIBRARY, LACK, ANSWERS };

typedef struct object object; /* a PyObject */

static struct {
    wchar_t *(*Py_DecodeLocale)(const char *text, size_t *size);
    void (*Py_SetProgramName)(const wchar_t *name);
    void (*Py_InitializeEx)(int handle_signals);
    object *(*Py_CompileString)(const char *text, const char *file, int start);
    object *(*PyImport_AddModule)(const char *name);
    object *(*PyImport_ExecCodeModule)(const char *name, object *code);
    object *(*PyObject_CallMethod)(object *self, const char *name, const char *format, ...);
    void (*PyErr_Print)(void);
} api;

static object *plugin_module;

/* The caller releases *answers with g_strfreev. */
static crowdcut_status probe(const char *python, char ***answers, crowdcut_error *err)
{
    g_autofree char *printed = NULL;
    /* With these flags GLib does not fork, which keeps it safe after MPI has started. */
    const GSpawnFlags flags = G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_STDERR_TO_DEV_NULL;
    g_autofree char *path = g_find_program_in_path(python);
    char *arguments[] = {path, "-c", (char *)PROBE, NULL};
    if (path)
        g_spawn_sync(NULL, arguments, NULL, flags, NULL, NULL, &printed, NULL, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(printed ? printed : "", "\n", -1);
    const guint count = g_strv_length(lines);
    char **last = count > ANSWERS ? lines + count - 1 - ANSWERS : NULL;
    if (!last || *last[LACK])
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "%s %s, or name another Python in the variable " CHOSEN, python,
                             last ? last[LACK] : "cannot be run; install Python 3 and NumPy");
    *answers = g_strdupv(last);
    return CROWDCUT_OK;
}

/* The one that is named, else that of the active environment, else the first that will do. */
static crowdcut_status find_python(char ***answers, crowdcut_error *err)
{
    const char *chosen = g_getenv(CHOSEN);
    const char *environment = g_getenv("VIRTUAL_ENV");
    if (chosen && *chosen)
        return probe(chosen, answers, err);
    if (environment && *environment) {
        g_autofree char *python = g_build_filename(environment, "bin", "python", NULL);
        return probe(python, answers, err);
    }
    if (probe("python3", answers, err) == CROWDCUT_OK)
        return CROWDCUT_OK;
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *python = g_build_filename(*folder, "python3", NULL);
        if (probe(python, answers, NULL) == CROWDCUT_OK)
            return CROWDCUT_OK;
    }
    return CROWDCUT_ERR_INPUT;
}

static crowdcut_status load_library(const char *path, crowdcut_error *err)
{
    /* Extension modules look for Python's functions among the program's. */
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
#define FIND(name) (*(void **)&api.name = dlsym(library, #name))
    if (library && FIND(Py_DecodeLocale) && FIND(Py_SetProgramName) && FIND(Py_InitializeEx) &&
        FIND(Py_CompileString) && FIND(PyImport_AddModule) && FIND(PyImport_ExecCodeModule) &&
        FIND(PyObject_CallMethod) && FIND(PyErr_Print))
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "cannot load Python (%s); name another in the variable " CHOSEN,
                         dlerror());
}

/* The package has a name of its own, so that the user's file can import any installed crowdcut. */
static object *import_text(const char *name, const char *text)
{
    enum { PY_FILE_INPUT = 257 };
    g_autofree char *module = g_strconcat("_crowdcut.", name, NULL);
    g_autofree char *file = g_strdup_printf("<crowdcut>/%s.py", name);
    object *code = api.Py_CompileString(text, file, PY_FILE_INPUT);
    return code ? api.PyImport_ExecCodeModule(module, code) : NULL;
}

static crowdcut_status start_python(crowdcut_error *err)
{
    g_auto(GStrv) answers = NULL;
    TRY(find_python(&answers, err));
    TRY(load_library(answers[LIBRARY], err));
    g_setenv(CHOSEN, answers[EXECUTABLE], TRUE); /* which spares the workers the search */
    /* Results must not depend on the order of a set, nor on the number of cores. */
    g_setenv("PYTHONHASHSEED", "0", FALSE);
    g_setenv("OPENBLAS_NUM_THREADS", "1", FALSE);
    /* Python is never shut down, so nothing would flush what it prints. */
    g_setenv("PYTHONUNBUFFERED", "1", TRUE);
    g_setenv("PYTHONIOENCODING", "utf-8:backslashreplace", FALSE);
    api.Py_SetProgramName(api.Py_DecodeLocale(answers[EXECUTABLE], NULL));
    api.Py_InitializeEx(0);
    if (api.PyImport_AddModule("_crowdcut") && import_text("abi", python_abi) &&
        import_text("call", python_call) && (plugin_module = import_text("plugin", python_plugin)))
        return CROWDCUT_OK;
    api.PyErr_Print();
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "%s cannot import NumPy 1.21 or later; install it there, or name another "
                         "Python in the variable " CHOSEN,
                         answers[EXECUTABLE]);
}

crowdcut_status python_load_plugin(const char *path, const crowdcut_partitioner_type **out,
                                   crowdcut_error *err)
{
    *out = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "there is no such file");
    if (!plugin_module)
        TRY(start_python(err));
    crowdcut_error said = {"Python failed"};
    if (!api.PyObject_CallMethod(plugin_module, "host", "ykkk", path, (uintptr_t)boxes_recover,
                                 (uintptr_t)out, (uintptr_t)&said))
        api.PyErr_Print();
    return *out ? CROWDCUT_OK : crowdcut_fail(err, CROWDCUT_ERR_INPUT, "%s", said.message);
}
