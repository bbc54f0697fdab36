/* Preloaded into mpirun and its ranks when all are on one machine. Open MPI binds its listeners to
 * every interface, whichever ones it is told to use, and has no setting against that. This binds
 * them to loopback instead. */
#include <netinet/in.h>
#include <sys/syscall.h>
#include <unistd.h>

int bind_to_loopback(int descriptor, const struct sockaddr *address,
                     socklen_t size) __asm__("bind");

int bind_to_loopback(int descriptor, const struct sockaddr *address, socklen_t size)
{
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
    if (size == sizeof v4 && address->sa_family == AF_INET) {
        v4 = *(const struct sockaddr_in *)address;
        if (v4.sin_addr.s_addr == htonl(INADDR_ANY))
            v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        address = (const struct sockaddr *)&v4;
    } else if (size == sizeof v6 && address->sa_family == AF_INET6) {
        v6 = *(const struct sockaddr_in6 *)address;
        if (IN6_IS_ADDR_UNSPECIFIED(&v6.sin6_addr))
            v6.sin6_addr = in6addr_loopback;
        /* In containers loopback often lacks this address, and Open MPI would give up. */
        setsockopt(descriptor, IPPROTO_IP, IP_FREEBIND, &(int){1}, sizeof(int));
        address = (const struct sockaddr *)&v6;
    }
    return (int)syscall(SYS_bind, descriptor, address, size);
}
