-- The size of a PNG file, and which of its pixels can be seen through.

local png = {CLEAR = 0, PARTLY = 1, SOLID = 2}

local GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
local CHANNELS = {[GREY] = 1, [RGB] = 3, [PALETTE] = 1, [GREY_ALPHA] = 2, [RGBA] = 4}

local function read(path, amount)
	local allowed, file = pcall(io.open, path, "rb")
	local data = allowed and file and file:read(amount)
	if allowed and file then
		file:close()
	end
	return data or ""
end

local function number(data, at, bytes)
	local value = 0
	for index = at, at + bytes - 1 do
		value = value * 256 + data:byte(index)
	end
	return value
end

function png.size(path)
	local head = read(path, 24)
	if head:match("^\137PNG........IHDR%z%z..%z%z..") then
		return number(head, 17, 4), number(head, 21, 4)
	end
end

local function chunks_of(data)
	local chunks, at = {}, 9
	while at + 11 <= #data do
		local length, kind = number(data, at, 4), data:sub(at + 4, at + 7)
		chunks[kind] = (chunks[kind] or "") .. data:sub(at + 8, at + 7 + length)
		at = at + 12 + length
	end
	return chunks
end

local function paeth(left, above, corner)
	local a, b, c = math.abs(above - corner), math.abs(left - corner), math.abs(left + above - 2 * corner)
	return a <= b and a <= c and left or b <= c and above or corner
end

-- The bytes of a row, with its filter undone. `back` is the number of bytes in a pixel.
local function row_at(data, at, length, back, previous)
	local row, filter = {}, data:byte(at)
	for index = 1, length do
		local left, above = row[index - back] or 0, previous[index] or 0
		local guess = filter == 0 and 0 or filter == 1 and left or filter == 2 and above
			or filter == 3 and math.floor((left + above) / 2)
			or paeth(left, above, previous[index - back] or 0)
		row[index] = (data:byte(at + index) + guess) % 256
	end
	return row
end

local function decode(path)
	local chunks = chunks_of(read(path, "*a"))
	local width, height = number(chunks.IHDR, 1, 4), number(chunks.IHDR, 5, 4)
	local depth, kind, _, _, interlaced = chunks.IHDR:byte(9, 13)
	local channels, key = CHANNELS[kind], chunks.tRNS
	if kind < GREY_ALPHA and not key then
		return function() return png.SOLID end
	elseif interlaced ~= 0 or depth > 8 then
		return nil
	end

	local function sample(row, x, channel)
		local bit = (x * channels + channel) * depth
		return math.floor(row[math.floor(bit / 8) + 1] / 2 ^ (8 - depth - bit % 8)) % 2 ^ depth
	end
	local function alpha(row, x)
		if kind >= GREY_ALPHA then
			return sample(row, x, channels - 1)
		elseif kind == PALETTE then
			return key:byte(sample(row, x, 0) + 1) or 255
		end
		for channel = 0, channels - 1 do
			if sample(row, x, channel) ~= number(key, 2 * channel + 1, 2) then
				return 255
			end
		end
		return 0
	end

	local data, length = core.decompress(chunks.IDAT, "deflate"), math.ceil(width * channels * depth / 8)
	local rows, row = {}, {}
	for y = 0, height - 1 do
		row = row_at(data, y * (length + 1) + 1, length, math.ceil(channels * depth / 8), row)
		local cover = {}
		for x = 0, width - 1 do
			local value = alpha(row, x)
			cover[x + 1] = value == 0 and "\0" or value == 255 and "\2" or "\1"
		end
		rows[y] = table.concat(cover)
	end
	return function(x, y) return rows[y]:byte(x + 1) end
end

-- A function of x and y that gives CLEAR, PARTLY or SOLID. Nothing if the file cannot be read.
function png.cover(path)
	local readable, cover = pcall(decode, path)
	return readable and cover or nil
end

return png
