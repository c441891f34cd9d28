# Source this file to build the checkout against ROS 2 and put the result on PATH. It uses the ROS 2 that is already
# sourced, or else the wheels. It also sets the flags that go build, vet and test need with -tags ros2.

workspace_checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
[ -n "${ROS_DISTRO:-}" ] || source "$workspace_checkout/test/ros2/wheels.sh" || return
workspace=${XDG_CACHE_HOME:-$HOME/.cache}/modnav/workspace-$(echo "$workspace_checkout $AMENT_PREFIX_PATH" | cksum | cut -d' ' -f1)

cmake -G Ninja -S "$workspace_checkout" -B "$workspace/build" --log-level=ERROR -Wno-dev -DBUILD_TESTING=OFF \
	-DCMAKE_PROJECT_INCLUDE="$workspace_checkout/test/ros2/interfaces/unity.cmake" \
	-DCMAKE_INSTALL_PREFIX="$workspace" -DCMAKE_INSTALL_MESSAGE=NEVER -DPython3_EXECUTABLE="$(command -v python3)" >/dev/null &&
	cmake --build "$workspace/build" --target install -- --quiet &&
	source "$workspace/build/cgo.sh" &&
	export PATH=$workspace/bin:$PATH AMENT_PREFIX_PATH=$workspace:$AMENT_PREFIX_PATH \
		LD_LIBRARY_PATH=$workspace/lib:${LD_LIBRARY_PATH:-} \
		PYTHONPATH=$(dirname "$(find "$workspace" -path '*-packages/modnav' -print -quit)")${PYTHONPATH:+:$PYTHONPATH}
