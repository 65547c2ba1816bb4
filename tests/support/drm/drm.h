/* All that linux/kfd_ioctl.h needs of the header that some systems leave out. */
#include <linux/types.h>
