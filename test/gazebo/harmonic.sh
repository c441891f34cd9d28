# Source this file, after ROS 2, to get Gazebo Harmonic from conda-forge as `gz`, and relay.py in the place of
# ros_gz_bridge. It is for tests, on x86-64 with Python 3.11. The first use installs 3 GB into a cache folder.

harmonic_tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
harmonic=${XDG_CACHE_HOME:-$HOME/.cache}/modnav/gazebo-harmonic

harmonic_install() {
  command -v micromamba >/dev/null || { echo "Gazebo is installed with micromamba, which is not on PATH" >&2; return 1; }
  rm -rf "$harmonic"
  # Harmonic's own Python bindings are not packaged. The next release's talk to it, but cannot share its folder.
  micromamba create --yes --quiet --prefix "$harmonic/sim" --channel conda-forge libgz-sim8=8.10.0 &&
    micromamba create --yes --quiet --prefix "$harmonic/relay" --channel conda-forge gz-transport14-python=14.1.0 python=3.11 &&
    touch "$harmonic/complete"
}

[ -e "$harmonic/complete" ] || harmonic_install || return

MODNAV_ROS_PYTHONPATH=$(python3 -c 'import sys; print(*(p for p in sys.path if p.endswith("-packages")), sep=":")')
export MODNAV_ROS_PYTHONPATH MODNAV_HARMONIC=$harmonic GZ_IP=127.0.0.1 \
  PATH=$harmonic_tests/prefix/bin:$PATH AMENT_PREFIX_PATH=$AMENT_PREFIX_PATH:$harmonic_tests/prefix
