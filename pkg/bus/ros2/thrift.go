//go:build ros2

package ros2

/*
#include <sys/prctl.h>

// Go's monitor thread naps for 20 µs at a time while anything runs, and each timer wakes its thread twice, since
// Go sleeps for whole milliseconds. Letting the kernel end a sleep up to 1 ms late merges these wakings. Threads
// inherit that, so it is set before Go starts any. Messages are not delayed.
__attribute__((constructor)) static void relax_timers(void) { prctl(PR_SET_TIMERSLACK, 1000000UL, 0UL, 0UL, 0UL); }
*/
import "C"

import "os"

// Fast DDS sets memory aside for 100 messages at each end of every topic and service. With these it grows as needed.
const leanProfiles = `<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
<data_writer profile_name="modnav_writer" is_default_profile="true">` + leanHistory + `</data_writer>
<data_reader profile_name="modnav_reader" is_default_profile="true">` + leanHistory + `</data_reader>
</profiles>`

const leanHistory = `<topic><resourceLimitsQos><allocated_samples>1</allocated_samples></resourceLimitsQos></topic>`

// offerLeanProfiles gives Jazzy's Fast DDS our profiles, unless the user has any. It reads them when the first node is
// made, and only from a real file. Without one it merely takes more memory, so errors are not reported.
func offerLeanProfiles() (withdraw func()) {
	const variable = "FASTRTPS_DEFAULT_PROFILES_FILE"
	_, missing := os.Stat("DEFAULT_FASTRTPS_PROFILES.xml")
	named := os.Getenv(variable) + os.Getenv("FASTDDS_DEFAULT_PROFILES_FILE") + os.Getenv("RMW_FASTRTPS_USE_QOS_FROM_XML")
	if os.Getenv("ROS_DISTRO") != "jazzy" || missing == nil || named != "" {
		return func() {}
	}
	file, err := os.CreateTemp("", "modnav-*.xml")
	if err != nil {
		return func() {}
	}
	if _, err := file.WriteString(leanProfiles); file.Close() == nil && err == nil {
		_ = os.Setenv(variable, file.Name())
	}
	return func() {
		_ = os.Unsetenv(variable)
		_ = os.Remove(file.Name())
	}
}
