# The frozen app: two programs that share one folder of libraries. `build.py` runs this.
import json
import re
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

HERE = Path(SPECPATH)
ROOT, WORK = HERE.parent, Path(workpath).parent
sys.path.insert(0, str(ROOT))
from capreview.core.disk.builds import LEFT_OUT
from capreview.core.version import VERSION

FOR_REVIEWERS = "--reviewer" in sys.argv

UNUSED_MODULES = [
    "tkinter",
    "setuptools",
    "pkg_resources",
    "pytest",
    "_pytest",
    "hypothesis",
    "mypy",
    "PIL",
    "matplotlib",
    "pyarrow",
    "pygments",
    "google",
    "IPython",
    "readline",
    *(
        f"PySide6.Qt{name}"
        for name in ("Qml", "Quick", "Pdf", "MultimediaWidgets", "DBus", "OpenGL", "OpenGLWidgets")
    ),
]
# Qt's plug-ins bring these in. PyAV does all the decoding, and no window uses QML or a network.
UNUSED_FILES = re.compile(
    r"Qt6?(Qml|Quick|Pdf|VirtualKeyboard|Designer|EglFS|EglFs|MultimediaWidgets)"
    r"|PySide6/.*(translations/|FFmpegStub|(lib)?(avcodec|avformat|avutil|swscale|swresample)[-.])"
    r"|plugins/(multimedia|tls|networkinformation|designer|egldeviceintegrations|generic)/"
    r"|plugins/.*q(tvirtualkeyboard|pdf|vnc|linuxfb|eglfs|minimal|vkkhrdisplay|gtk3)"
    r"|opengl32sw|opencv_videoio_ffmpeg|cv2/data/"
    # libVLC finds its plug-ins beside itself, so it must be the system's own.
    r"|libvlc"
    # The graphics driver and the C library need the system's own, which may be newer.
    r"|^lib(mvec|stdc\+\+|gcc_s|drm|gbm|va|va-drm|va-x11)\.so"
)


SYSTEM_LIBRARY = re.compile(r"(/usr)?/lib(?!.*python)")


def wanted(files):
    def named(*paths):
        return any(UNUSED_FILES.search(Path(path).as_posix()) for path in paths)

    return [
        (to, source, kind)
        for to, source, kind in files
        if not named(to, source if kind == "SYMLINK" else to)
    ]


def still_needed(binaries):
    """Without the system's libraries that only an unused plug-in asked for."""
    if sys.platform != "linux":
        return binaries
    own = [each for each in binaries if not SYSTEM_LIBRARY.match(each[1])]
    needed = {name for _, source, _ in own for name, _ in get_imports(source)}
    return [each for each in binaries if each in own or each[0] in needed]


found = Analysis(
    [str(HERE / "frozen_cli.py"), str(HERE / "frozen_app.py")],
    pathex=[str(ROOT)],
    datas=[
        (str(ROOT / "ui"), "capreview/ui"),
        (str(ROOT / "resources"), "capreview/resources"),
        *collect_data_files("anyascii"),
        *collect_data_files("chardet"),
        *collect_data_files("spellchecker"),
    ],
    hiddenimports=[
        *collect_submodules("anyascii"),
        *collect_submodules("capreview"),
        *collect_submodules("chardet"),
        # Its compiled modules load one shared library, whose name is a hash.
        *(f.name.partition(".")[0] for f in metadata.files("chardet") if "__mypyc" in f.name),
    ],
    excludes=[*UNUSED_MODULES, *(LEFT_OUT if FOR_REVIEWERS else ())],
    runtime_hooks=[str(HERE / "frozen_environment.py")],
)
found.binaries, found.datas = still_needed(wanted(found.binaries)), wanted(found.datas)
sources = [source for _, source, _ in (*found.pure, *found.binaries) if source]
(WORK / "sources.json").write_text(json.dumps(sources))
modules = PYZ(found.pure)


def program(name, other, console):
    scripts = [script for script in found.scripts if script[0] != other]
    icon = None if sys.platform == "linux" else str(WORK / "capreview.png")
    return EXE(modules, scripts, exclude_binaries=True, name=name, console=console, icon=icon)


folder = COLLECT(
    program("capreview-app", "frozen_cli", console=False),
    program("capreview", "frozen_app", console=True),
    found.binaries,
    found.datas,
    name="capreview",
)

if sys.platform == "darwin":
    kinds = {"capreview": "capreview study", "capbundle": "capreview pack or bundle"}
    BUNDLE(
        folder,
        name="capreview.app",
        icon=str(WORK / "capreview.png"),
        bundle_identifier="capreview",
        version=VERSION,
        info_plist={
            "CFBundleExecutable": "capreview-app",
            "LSBackgroundOnly": False,
            "NSHighResolutionCapable": True,
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeExtensions": [ending],
                    "CFBundleTypeName": name,
                    "CFBundleTypeRole": "Editor",
                }
                for ending, name in kinds.items()
            ],
        },
    )
