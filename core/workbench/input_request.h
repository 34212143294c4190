#pragma once

#include "core/gpu/inputs/inputs.h"
#include "core/workbench/table.h"

#include <variant>

// The user's inputs as they were given, by name. Bound to one shader, they become gpu::Inputs, which go by place and so
// serve every other build of it, named or not. docs/your-inputs.md describes the spellings.

namespace phiscope::workbench {

/// How the program reads files. Each throws Error.
struct InputFiles {
    std::function<std::string(const std::string& path)> readBytes;
    /// To UTF-8.
    std::function<std::string(std::string_view bytes)> decodeText;
    std::function<gpu::Picture(const std::string& path)> readPicture;
};

/// An option that is misspelt, whatever the shader and the files are.
class WrongSpelling : public Error {
public:
    using Error::Error;
};

struct InputRequest {
    struct Value {
        std::string name;
        std::vector<Number> numbers;
    };

    /// So many elements of zero.
    struct Zeros {
        std::uint32_t count = 0;
    };

    /// A target is `SET:BINDING`, or the name of a block, an array in one, or an image.
    struct Buffer {
        std::string target;
        std::variant<gpu::Words, Table, Zeros> data;
    };

    struct Texture {
        std::string target;
        std::shared_ptr<const gpu::Picture> picture;
    };

    /// What needs no names. The rest is laid over it in order, so that the last word wins.
    gpu::Inputs base;
    std::vector<Value> values;
    std::vector<Buffer> buffers;
    std::vector<Texture> textures;
};

// These throw WrongSpelling, or Error over a file.

/// `0.5`, `1,0,0` or `vec3(1, 0, 0)`.
InputRequest::Value parseValue(const std::string& name, std::string_view text);
/// `@FILE`, `zeros:N`, or a list: of 32-bit words for a slot, and of the block's own numbers for a name.
InputRequest::Buffer parseBuffer(const std::string& target, std::string_view text, const InputFiles& files);
/// Its content tells .npy from raw bytes, and its name tells text.
InputRequest::Buffer readBufferFile(const std::string& target, const std::string& path, const InputFiles& files);
/// `X`, `X,Y` or `X,Y,Z`.
gpu::Extent parseGroups(std::string_view text);
/// `640x480`.
gpu::Extent parseSize(std::string_view text);
/// Seconds.
double parseTime(std::string_view text);
std::optional<gpu::Slot> parseSlot(std::string_view text);

/// Gives the entry point with these specialization constants, on which its layouts may depend.
using ShaderMaker = std::function<gpu::Shader(const gpu::SpecValues&)>;

/// Throws Error for what does not fit the shader. With `unknown`, names that it lacks are put there and passed over.
gpu::Inputs bindInputs(const InputRequest& request, const ShaderMaker& makeShader,
                       std::vector<std::string>* unknown = nullptr);

} // namespace phiscope::workbench
