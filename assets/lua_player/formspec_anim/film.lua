-- A form in the mod dialect, as the plain form that a client is sent at each time.

local text, strip_of, keeps_layers = ...

local MOST_FRAMES = 3000

-- `texture:frame count,duration`, or with a duration for each frame.
local function read_clip(raw)
	local texture, timing = text.unescape(raw):match("^(.+):([^:]*)$")
	local numbers = {}
	for index, word in ipairs(text.split(timing or "", ",")) do
		numbers[index] = tonumber(word:match("^%s*(%d+)%.?%d*%s*$") or 0)
		if numbers[index] < 1 or numbers[index] >= 2 ^ 31 then
			return nil
		end
	end
	local count = table.remove(numbers, 1)
	if count > MOST_FRAMES or (#numbers ~= 1 and #numbers ~= count) then
		return nil
	end
	local clip = {textures = {}, durations = {}, length = 0}
	for frame = 1, count do
		local numbered, places = texture:gsub("%%s", frame)
		clip.textures[frame] = places == 1 and numbered or texture .. "_" .. frame .. ".png"
		clip.durations[frame] = numbers[frame] or numbers[1]
		clip.length = clip.length + clip.durations[frame]
	end
	return clip
end

local function frame_at(clip, time)
	time = clip.oneshot and time or time % clip.length
	for frame, duration in ipairs(clip.durations) do
		time = time - duration
		if time < 0 then
			return frame
		end
	end
	return #clip.durations
end

local function image(element, frame)
	local given, texture = element.parameters, element.clip.textures[frame]
	return ("image[%s;%s;%s"):format(given[1], given[2], core.formspec_escape(texture))
end

-- The client starts a strip again with each form that it is sent, so start it where it was.
local function resuming(parameters, still)
	local count, duration = tonumber(parameters[5]) or 0, tonumber(parameters[6]) or 0
	local first = math.max(1, math.min(tonumber(parameters[7] or 1) or 1, count))
	return function(time)
		if still then
			parameters[6] = "0"
		elseif time > 0 and count > 1 and duration > 0 then
			parameters[7] = ("%d"):format((first - 1 + math.floor(time / duration)) % count + 1)
		end
		return "animated_image[" .. table.concat(parameters, ";")
	end
end

-- Whether an image[] at this index may reach out of the form. The engine's element has other rules.
local function noclip_of(elements, index, version)
	local set, own = {}, {style_type = "image", style = elements[index].clip.textures[1]}
	for earlier = 1, index do
		local name, parameters = elements[earlier].name, elements[earlier].parameters
		for _, selector in ipairs(own[name] and text.split(parameters[1], ",") or {}) do
			if selector:trim() == own[name] then
				set[name] = (elements[earlier].source .. ";"):match(".*;%s*noclip%s*=([^;]*);") or set[name]
			end
		end
	end
	return text.is_yes(set.style or set.style_type or tostring(version < 3))
end

local function read(formspec)
	local elements, version = text.elements(formspec), 1
	for _, element in ipairs(elements) do
		local given = element.parameters
		if element.name == "formspec_version" then
			version = tonumber(given[1]) or version
		elseif element.name == "formspec_ast:centered_label" and #given == 3 then
			element.source = ("image_button[%s;%s;blank.png;;%s;true;false;"):format(unpack(given))
		elseif element.name == "animated_image" and (#given == 3 or #given == 4) then
			element.clip = read_clip(given[3])
			if element.clip then
				element.clip.oneshot = text.is_yes(given[4])
			else
				core.log("warning", "[formspec_anim] cannot read " .. element.source:trim() ..
					"]: write texture:frame count,milliseconds")
			end
		end
	end
	return elements, version
end

-- `ways` says whether the `engine` element and the server's `frames` may be used.
return function(formspec, ways)
	local elements, version = read(formspec)
	local film, pieces, sent = {own_fields = {}}, {}, {} -- a piece is text, or a function of time

	for index, element in ipairs(elements) do
		local clip = element.clip
		if clip and #clip.textures > 1 then
			clip.by_engine = ways.engine and not clip.oneshot
				and strip_of(clip.textures, clip.durations) and keeps_layers(elements, index, version)
			clip.by_server = ways.frames and not clip.by_engine
			sent[#sent + 1] = clip.by_server and clip or nil
		end
	end

	local function by_engine(index)
		local given, clip = elements[index].parameters, elements[index].clip
		local name = "formspec_anim_" .. index
		local strip, count, duration = strip_of(clip.textures, clip.durations, #sent > 0)
		table.insert(film.own_fields, name)
		local style = ""
		if version < 3 or formspec:find("noclip", 1, true) then
			style = ("style[%s;noclip=%s]"):format(name, tostring(noclip_of(elements, index, version)))
		end
		local at = resuming({given[1], given[2], name, core.formspec_escape(strip), count, duration})
		return function(time) return style .. at(time) end
	end

	local function piece_of(index)
		local element, clip = elements[index], elements[index].clip
		if not clip then
			local own = element.name == "animated_image" and #element.parameters >= 6
			return own and resuming(element.parameters, ways.still) or element.source
		elseif clip.by_engine then
			return by_engine(index)
		elseif clip.by_server then
			return function(time) return image(element, frame_at(clip, time)) end
		end
		return image(element, clip.oneshot and #clip.textures or 1)
	end

	for index in ipairs(elements) do
		pieces[index] = piece_of(index)
	end

	function film.frame_at(time)
		local frames, last = {}, true
		for index, clip in ipairs(sent) do
			frames[index] = frame_at(clip, time)
			last = last and clip.oneshot and frames[index] == #clip.textures
		end
		return table.concat(frames, ","), last
	end

	function film.formspec_at(time)
		local sources = {}
		for index, piece in ipairs(pieces) do
			sources[index] = type(piece) == "function" and piece(time) or piece
		end
		return table.concat(sources, "]")
	end

	return film
end
