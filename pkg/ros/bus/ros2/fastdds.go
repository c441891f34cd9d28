//go:build ros2

package ros2

import "os"

// prepareFastDDS sets Fast DDS up for a process's first node, which is when it reads its settings and joins the graph.
func prepareFastDDS() (done func()) {
	avoidSharedMemory()
	return offerLeanProfiles()
}

// avoidSharedMemory chooses UDP, unless the user has chosen. Over shared memory, a write can block for a second when
// some other program is paused or killed, and the driver could not stop the base meanwhile.
func avoidSharedMemory() {
	const variable = "FASTDDS_BUILTIN_TRANSPORTS"
	if os.Getenv(variable) == "" {
		_ = os.Setenv(variable, "UDPv4") // fails only for a malformed name
	}
}

// Fast DDS sets memory aside for 100 messages at each end of every topic and service, and a send buffer for each thread.
// With these it grows as needed.
const leanProfiles = `<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
<participant profile_name="modnav" is_default_profile="true"><rtps><allocation>
<send_buffers><preallocated_number>1</preallocated_number><dynamic>true</dynamic></send_buffers>
</allocation></rtps></participant>
<data_writer profile_name="modnav_writer" is_default_profile="true">` + leanHistory + `</data_writer>
<data_reader profile_name="modnav_reader" is_default_profile="true">` + leanHistory + `</data_reader>
</profiles>`

const leanHistory = `<topic><resourceLimitsQos><allocated_samples>1</allocated_samples></resourceLimitsQos></topic>`

// offerLeanProfiles gives Jazzy's Fast DDS our profiles, unless the user has any. It reads them only from a real
// file. Without one it merely takes more memory, so errors are not reported.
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
