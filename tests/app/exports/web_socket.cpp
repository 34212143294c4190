#include "tests/app/exports/web_socket.h"

#include <QtEndian>

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace phiscope::test {
namespace {

constexpr unsigned lastFragmentBit = 0x80;
constexpr unsigned controlFrameBit = 0x08;
constexpr unsigned textOpcode = 0x01;
constexpr unsigned maskedBit = 0x80;
constexpr unsigned twoByteLength = 126;
constexpr unsigned eightByteLength = 127;

template <typename Number>
QByteArray bigEndianBytes(qsizetype number) {
    QByteArray bytes(sizeof(Number), '\0');
    qToBigEndian(static_cast<Number>(number), bytes.data());
    return bytes;
}

} // namespace

WebSocket::WebSocket(quint16 port, const QByteArray& path, int patienceMilliseconds)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), patienceMilliseconds_(patienceMilliseconds) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        qFatal("nothing listens on port %d", port);
    }
    write("GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1:" + QByteArray::number(port) +
          "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: " +
          QByteArray(16, 'k').toBase64() + "\r\n\r\n");
    QByteArray answer;
    while (!answer.endsWith("\r\n\r\n")) {
        answer += read(1);
    }
    if (!answer.startsWith("HTTP/1.1 101")) {
        qFatal("the WebSocket is refused: %s", answer.constData());
    }
}

WebSocket::~WebSocket() {
    close(socket_);
}

void WebSocket::write(const QByteArray& bytes) const {
    if (::send(socket_, bytes.constData(), bytes.size(), MSG_NOSIGNAL) != bytes.size()) {
        qFatal("the WebSocket is closed");
    }
}

QByteArray WebSocket::read(qsizetype count) const {
    QByteArray bytes(count, '\0');
    for (qsizetype done = 0; done < count;) {
        pollfd readable{.fd = socket_, .events = POLLIN, .revents = 0};
        const ssize_t got =
            poll(&readable, 1, patienceMilliseconds_) == 0 ? 0 : recv(socket_, bytes.data() + done, count - done, 0);
        if (got <= 0) {
            qFatal("the WebSocket does not answer");
        }
        done += got;
    }
    return bytes;
}

void WebSocket::send(const QByteArray& text) {
    QByteArray frame(1, static_cast<char>(lastFragmentBit | textOpcode));
    if (text.size() < twoByteLength) {
        frame += static_cast<char>(maskedBit | static_cast<unsigned>(text.size()));
    } else if (text.size() <= UINT16_MAX) {
        frame += static_cast<char>(maskedBit | twoByteLength) + bigEndianBytes<quint16>(text.size());
    } else {
        frame += static_cast<char>(maskedBit | eightByteLength) + bigEndianBytes<quint64>(text.size());
    }
    // A client must mask what it sends, with four bytes that are not all zero.
    constexpr char mask = 0x5A;
    frame += QByteArray(4, mask);
    for (const char byte : text) {
        frame += static_cast<char>(byte ^ mask);
    }
    write(frame);
}

QByteArray WebSocket::receive() {
    for (QByteArray message;;) {
        const QByteArray head = read(2);
        const unsigned flags = static_cast<unsigned char>(head[0]);
        quint64 length = static_cast<unsigned char>(head[1]);
        if (length == twoByteLength) {
            length = qFromBigEndian<quint16>(read(2).constData());
        } else if (length == eightByteLength) {
            length = qFromBigEndian<quint64>(read(8).constData());
        }
        const QByteArray payload = read(static_cast<qsizetype>(length));
        if ((flags & controlFrameBit) != 0) {
            continue;
        }
        message += payload;
        if ((flags & lastFragmentBit) != 0) {
            return message;
        }
    }
}

} // namespace phiscope::test
