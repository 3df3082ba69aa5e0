DELETE FROM reckon.installation;
DELETE FROM reckon.seal_start;
ALTER TABLE reckon.dismissals DISABLE TRIGGER USER;
ALTER TABLE reckon.import_log DISABLE TRIGGER USER;
ALTER TABLE reckon.landing DISABLE TRIGGER USER;
ALTER TABLE reckon.replays DISABLE TRIGGER USER;
ALTER TABLE reckon.rules DISABLE TRIGGER USER;
ALTER TABLE reckon.settings DISABLE TRIGGER USER;
ALTER TABLE reckon.silences DISABLE TRIGGER USER;
ALTER TABLE reckon.write_offs DISABLE TRIGGER USER;
CREATE TABLE IF NOT EXISTS reckon.archive_3 PARTITION OF reckon.archive FOR VALUES IN ('3');
CREATE TABLE IF NOT EXISTS reckon.archive_4 PARTITION OF reckon.archive FOR VALUES IN ('4');
CREATE TABLE IF NOT EXISTS reckon.archive_5 PARTITION OF reckon.archive FOR VALUES IN ('5');
CREATE TABLE IF NOT EXISTS reckon.archive_6 PARTITION OF reckon.archive FOR VALUES IN ('6');
CREATE TABLE IF NOT EXISTS reckon.archive_7 PARTITION OF reckon.archive FOR VALUES IN ('7');
COPY reckon.installation (id, created_at) FROM stdin;
c7a51d46	2026-12-31 04:50:28.0337+00
\.
COPY reckon.known_servers (address) FROM stdin;
localhost:7233
\.
COPY reckon.landing (id, arrived_at, client_ts, qos, retain, stream, topic, payload, raw_topic, properties) FROM stdin;
1026	2026-12-31 04:50:28.842687+00	\N	\N	\N	plant	oven/5	\\x7b2274656d70223a3630307d	\N	\N
1027	2026-12-31 04:50:28.84338+00	\N	\N	\N	unconfigured	oven/5	\\x7b2274656d70223a3730307d	\N	\N
\.
COPY reckon.receipts (minute, messages, landed_at, stream) FROM stdin;
2026-12-31 04:50:00+00	1	2026-12-31 04:50:28.842798+00	plant
2026-12-31 04:50:00+00	1	2026-12-31 04:50:28.843452+00	unconfigured
\.
COPY reckon.streams (name, id, next_seq, last_stream_ts, next_batch, last_landed_at, created_at) FROM stdin;
plant	1	1027	1798692628824	18	2026-12-31 04:50:28.824733+00	2026-12-31 04:50:28.035384+00
\.
COPY reckon.rules (stream, version, body, applied_at, applied_by) FROM stdin;
plant	1	{"timestamping":{"mode":"client-prefer","uncapped":false,"on_violation":"adjust"},"fact_time":{"earliest":"2000-01-01T00:00:00Z","max_ahead":"5m","implausible":"arrival","unreadable":"reject"},"limits":{"max_payload":"1MiB","repeat_window":50},"routes":[{"name":"ovens","topic":"oven/{n}","quality":"q","sequence":"count","signals":{"temp":{"unit":"°C","scale":0.1,"max":1200}},"max_silence":"5m"},{"topic":"noise","ignore":"Not a measurement."},{"preset":"sparkplug","rebirth":true}]}	2026-12-31 04:50:28.035384+00	test
plant	2	{"timestamping":{"mode":"client-prefer","uncapped":false,"on_violation":"adjust"},"fact_time":{"earliest":"2000-01-01T00:00:00Z","max_ahead":"5m","implausible":"arrival","unreadable":"reject"},"limits":{"max_payload":"1MiB","repeat_window":50},"routes":[{"topic":"door"},{"name":"ovens","topic":"oven/{n}","quality":"q","sequence":"count","signals":{"temp":{"unit":"°C","scale":0.1,"max":1200}},"max_silence":"5m"},{"topic":"noise","ignore":"Not a measurement."},{"preset":"sparkplug","rebirth":true}]}	2026-12-31 04:50:28.42781+00	test
\.
COPY reckon.minutes (stream, minute, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, dead_letters, first_seq, next_seq, cold) FROM stdin;
plant	2026-12-31 04:50:00+00	1027	1025	1005	2	10	3	4	1003	2	15	7	0	1027	2
plant	2026-03-02 00:00:00+00	1	1	0	0	0	0	0	1	0	0	0	1018	1019	0
\.
COPY reckon.segments (id, stream, first_seq, next_seq, opened_at, last_archived_at, expired_at, tidied, merged) FROM stdin;
1	plant	0	1003	2026-12-31 04:50:28.050143+00	2026-12-31 04:50:28.099294+00	2026-12-31 04:50:28.153213+00	t	t
2	plant	1003	1005	2026-12-31 04:50:28.168845+00	2026-12-31 04:50:28.185239+00	2026-12-31 04:50:28.230441+00	t	t
3	plant	1005	1027	2026-12-31 04:50:28.257318+00	2026-12-31 04:50:28.839297+00	\N	f	f
\.
COPY reckon.archive (segment_id, seq, stream_ts, arrived_at, archived_at, client_ts, qos, retain, repeat, retained_repeat, topic, payload, raw_topic, hash_covers_delivery, properties, source_text) FROM stdin;
3	1005	1798692628251	2026-12-31 04:50:28.251965+00	2026-12-31 04:50:28.255045+00	\N	1	t	f	f	oven/2	\\x7b2274656d70223a3230307d	\N	t	\N	\N
3	1006	1798692628251	2026-12-31 04:50:28.251965+00	2026-12-31 04:50:28.255045+00	\N	1	t	t	t	oven/2	\\x7b2274656d70223a3230307d	\N	t	\N	\N
3	1007	1798692628251	2026-12-31 04:50:28.251965+00	2026-12-31 04:50:28.255045+00	\N	0	f	f	f	oven/\\xff	\\x00ff	\\x6f76656e2fff	t	\N	\N
3	1008	1798692628253	2026-12-31 04:50:28.25381+00	2026-12-31 04:50:28.255045+00	\N	\N	f	f	f	oven/1	\\x7b227473223a313737323434353636303030302c2274656d70223a313832302c226d6f6465223a22476cc3bc68656e222c226c6974223a747275652c2271223a22676f6f64222c22636f756e74223a317d	\N	t	\N	\N
3	1009	1798692628253	2026-12-31 04:50:28.253848+00	2026-12-31 04:50:28.255045+00	\N	\N	f	t	f	oven/1	\\x7b227473223a313737323434353636303030302c2274656d70223a313832302c226d6f6465223a22476cc3bc68656e222c226c6974223a747275652c2271223a22676f6f64222c22636f756e74223a317d	\N	t	\N	\N
3	1010	1798692628253	2026-12-31 04:50:28.253862+00	2026-12-31 04:50:28.255045+00	\N	\N	f	f	f	oven/1	\\x7b2274656d70223a39393939392c226d6f6465223a2269646c65222c22636f756e74223a357d	\N	t	\N	\N
3	1012	1798692628253	2026-12-31 04:50:28.253869+00	2026-12-31 04:50:28.255045+00	\N	\N	f	f	f	oven/1	\\x7b	\N	t	\N	\N
3	1013	1798692628278	2026-12-31 04:50:28.278481+00	2026-12-31 04:50:28.27931+00	\N	\N	f	f	f	door	\\x6f70656e	\N	t	\N	\N
3	1014	1798692628294	2026-12-31 04:50:28.294653+00	2026-12-31 04:50:28.295492+00	\N	\N	f	t	f	noise	\\x2e	\N	t	\N	\N
3	1015	1798692628309	2026-12-31 04:50:28.309522+00	2026-12-31 04:50:28.310523+00	\N	\N	f	f	f	spBv1.0/g/NDATA/n	\\x120410015007	\N	t	\N	\N
3	1016	1798692628326	2026-12-31 04:50:28.326966+00	2026-12-31 04:50:28.327886+00	\N	\N	f	f	f	spBv1.0/g/NDATA/unborn	\\x120410015007	\N	t	\N	\N
3	1017	1798692628326	2026-12-31 04:50:28.346545+00	2026-12-31 04:50:28.346545+00	1772445800000	\N	f	f	f	oven/4	\\x7b2274656d70223a3330307d	\N	t	\N	\N
3	1018	1798692628326	2026-03-02 00:00:00+00	2026-12-31 04:50:28.408373+00	\N	\N	f	t	f	noise	\\x2e	\N	t	\N	\N
3	1019	1798692628537	2026-12-31 04:50:28.537157+00	2026-12-31 04:50:28.538778+00	\N	\N	f	f	f	$erased	\\x5b457261736564206279205265636b6f6e5d	\N	t	\N	\N
3	1020	1798692628643	2026-12-31 04:50:28.643732+00	2026-12-31 04:50:28.645097+00	\N	\N	f	f	f	oven/8	\\x7b2274656d70223a3838307d	\N	t	\N	\N
3	1021	1798692628693	2026-12-31 04:50:28.693849+00	2026-12-31 04:50:28.694888+00	\N	\N	f	f	f	oven/7	\\x7b2274656d70223a3737307d	\N	t	\N	\N
3	1022	1798692628793	2026-12-31 04:50:28.793285+00	2026-12-31 04:50:28.794416+00	\N	\N	f	f	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N	t	\N	\N
3	1023	1798692628814	2026-12-31 04:50:28.814008+00	2026-12-31 04:50:28.814863+00	\N	\N	f	t	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N	t	\N	\N
3	1024	1798692628824	2026-12-31 04:50:28.82459+00	2026-12-31 04:50:28.825568+00	\N	\N	f	t	f	oven/5	\\x7b2274656d70223a3530302c226d6f6465223a6e756c6c7d	\N	t	\N	\N
3	1025	1798692628824	2026-12-31 04:50:28.831626+00	2026-12-31 04:50:28.831626+00	1772445700000	\N	f	f	f	oven/3	\\x7b2274656d70223a3930307d	\N	t	\N	\N
3	1026	1798692628824	2026-12-31 04:50:28.839297+00	2026-12-31 04:50:28.839297+00	1772442000000	\N	f	f	f	noise	\\x7b2261223a317d	\N	t	\N	2026-03-02T09:00:00Z,1
\.
COPY reckon.kept_messages (segment_id, seq, stream_ts, arrived_at, archived_at, client_ts, qos, retain, repeat, retained_repeat, topic, payload, raw_topic, hash, stream, properties, source_text) FROM stdin;
1	1	1798692628076	2026-12-31 04:50:28.076421+00	2026-12-31 04:50:28.077553+00	\N	\N	f	f	f	press	\\x31	\N	-195306303	plant	\N	\N
\.
COPY reckon.extents (stream, first_seq, next_seq, segment_id, bytes, first_arrival, last_arrival, archived_at, archive_sum, archive_marks) FROM stdin;
plant	1025	1026	3	18	2026-12-31 04:50:28.831626+00	2026-12-31 04:50:28.831626+00	2026-12-31 04:50:28.831626+00	-716025196	\\xd5525294
plant	1026	1027	3	34	2026-12-31 04:50:28.839297+00	2026-12-31 04:50:28.839297+00	2026-12-31 04:50:28.839297+00	1299332907	\\x4d723f2b
\.
COPY reckon.fingerprints (stream, next_seq, snapshot, data) FROM stdin;
plant	1003	t	\\x00000000000000322849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb380082849be4f070c4ed7b16053c0efb38008eb933dc2f1a65fb6a8ec275d4c653247000000000000000467e3b47f88ca19a5c26c618a5f515210deddfc03fdb13cbfb7b41276360564d42849be4f070c4ed7b16053c0efb38008eb933dc2f1a65fb6a8ec275d4c6532470000000000000000
plant	1004	f	\\x2849be4f070c4ed7b16053c0efb38008
plant	1005	f	\\xec386406e15def0ead341d91f23036fc
plant	1013	f	\\x742fdeccde6ceabc47609e0d6627db90742fdeccde6ceabc47609e0d6627db9076fa303579e4c618e0d97d9a03131d7deb933dc2f1a65fb622dfb24d0d9a9a83eb933dc2f1a65fb622dfb24d0d9a9a83eb933dc2f1a65fb6af155aac8942e4e1eb933dc2f1a65fb673cd81f07a9281f1eb933dc2f1a65fb6ea9ca750a094f609
plant	1014	f	\\x82fb48b95f5f76735c54a5f83ff24d1e
plant	1015	f	\\x2849be4f070c4ed7b16053c0efb38008
plant	1016	f	\\xba5036ab657b46115d512bc44363ef14
plant	1017	f	\\x10eff79bbdbd77a75d512bc44363ef14
plant	1018	f	\\x368a61fcb93c22c4003be6616ce04394
plant	1019	f	\\x2849be4f070c4ed7b16053c0efb38008
plant	1020	f	\\x9e5eb94f09b469b15467ec3302bfc66d
plant	1021	f	\\x9e5eb94f09b469b133db317d204ea394
plant	1022	f	\\xc8481168cdd97897674dc7a0ed53ab44
plant	1023	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1024	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1025	f	\\x7a7d5078f08b0ee3aae8735c1f477226
plant	1026	f	\\x84e7cb25a992beb3d798d751fd6eaa6d
plant	1027	f	\\x2849be4f070c4ed7ca0b885a32fc8b48
\.
COPY reckon.metadata (stream, seq, arrived_at, topic, payload) FROM stdin;
plant	0	2026-12-31 04:50:28.041153+00	spBv1.0/g/NBIRTH/n	\\x12090a0178100120035001
\.
COPY reckon.batches (stream, id, state, generation, segment_id, first_seq, next_seq, bytes, first_arrival, last_arrival, capped, cut_at, archive_sum, archive_marks, rules_version, stored, partial, dead, ignored, duplicate, facts, dead_letters, result_sum, result_marks, verdicts, written_off, lost_rows, fact_times, transformed_at, reconciled_at, discrepancy, first_id) FROM stdin;
plant	0	reconciled	0	1	0	1	29	2026-12-31 04:50:28.041153+00	2026-12-31 04:50:28.041153+00	f	2026-12-31 04:50:28.045764+00	-1399760679	\\x	1	1	0	0	0	0	1	0	788411158	\N	\\x010201c4b9cb1c0102010001020100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:50:28.065285+00	2026-12-31 04:50:28.07241+00	\N	\N
plant	2	reconciled	0	1	2	1003	6038	2026-12-31 04:50:28.095535+00	2026-12-31 04:50:28.098379+00	f	2026-12-31 04:50:28.098899+00	-47269122171	\\x	1	1	0	0	1000	0	1	0	-1412458548	\N	\\xe807080102e907c4b9cb1ce807000102e90700e90702e90700	0	0	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00")}	2026-12-31 04:50:28.11687+00	2026-12-31 04:50:28.122877+00	\N	\N
plant	8	reconciled	0	3	1015	1016	23	2026-12-31 04:50:28.309522+00	2026-12-31 04:50:28.309522+00	f	2026-12-31 04:50:28.310164+00	677887085	\\x2867bc6d	1	1	0	0	0	0	1	0	-1907753870	\\x8e49fc72	\\x010201c4b9cb1c0102010001020100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:50:28.31846+00	2026-12-31 04:50:28.323393+00	\N	\N
plant	1	reconciled	0	1	1	2	6	2026-12-31 04:50:28.076421+00	2026-12-31 04:50:28.076421+00	f	2026-12-31 04:50:28.077149+00	-195306303	\\x	1	0	0	1	0	0	0	1	0	\N	\\x010601c4b9cb1c0100010201040100	0	0	{}	2026-12-31 04:50:28.084845+00	2026-12-31 04:50:28.4335+00	\N	\N
plant	6	reconciled	1	3	1013	1014	8	2026-12-31 04:50:28.278481+00	2026-12-31 04:50:28.278481+00	f	2026-12-31 04:50:28.278965+00	1331647747	\\x4f5f5503	1	1	0	0	0	0	1	0	-1537036775	\\xa462ae19	\\x010201c4b9cb1c0102010001040102	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:50:28.286999+00	2026-12-31 04:50:28.440795+00	\N	\N
plant	9	reconciled	0	3	1016	1017	28	2026-12-31 04:50:28.326966+00	2026-12-31 04:50:28.326966+00	f	2026-12-31 04:50:28.327536+00	-406379537	\\xe7c723ef	1	0	0	1	0	0	0	1	-881875578	\\xcb6fa586	\\x010601c4b9cb1c0100010201040100	0	0	{}	2026-12-31 04:50:28.337032+00	2026-12-31 04:50:28.440795+00	\N	\N
plant	5	reconciled	1	3	1005	1013	288	2026-12-31 04:50:28.251965+00	2026-12-31 04:50:28.253869+00	f	2026-12-31 04:50:28.254615+00	-506851951	\\x2887080137fdb80a20566e7aa36363caf0839ee4d6b15dbf00000000f6567e9f	1	2	1	2	0	2	6	3	636871647	\\x732e97c40000000034a023784b57c287000000008bf2e654844cade8228fd1e0	\\x0102010a01060102010a0104010c010608c4b9cb1c01020200010601000202010002000102020001020100010202020104040201040800	1	1	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00"),["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:50:28.269959+00	2026-12-31 04:50:28.47464+00	\N	\N
plant	4	reconciled	0	2	1003	1005	24	2026-12-31 04:50:28.166281+00	2026-12-31 04:50:28.18438+00	f	2026-12-31 04:50:28.184965+00	669130858	\\x	1	1	0	0	1	0	1	0	750256309	\N	\N	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:50:28.19267+00	2026-12-31 04:50:28.506731+00	\N	3
plant	7	reconciled	0	3	1014	1015	6	2026-12-31 04:50:28.294653+00	2026-12-31 04:50:28.294653+00	f	2026-12-31 04:50:28.295189+00	821473833	\\x30f6b229	1	0	0	0	1	0	0	0	0	\\x00000000	\\x010801c4b9cb1c0100010001040100	0	0	{}	2026-12-31 04:50:28.301039+00	2026-12-31 04:50:28.517376+00	\N	\N
plant	10	reconciled	0	3	1017	1018	18	2026-12-31 04:50:28.346545+00	2026-12-31 04:50:28.346545+00	f	2026-12-31 04:50:28.349675+00	-2060316661	\\x8532100b	1	1	0	0	0	0	1	0	219487815	\\x0d151e47	\\x010201c4b9cb1c0102010001020100	0	0	{["2026-03-02 00:00:00+00","2026-03-03 00:00:00+00")}	2026-12-31 04:50:28.359226+00	2026-12-31 04:50:28.364214+00	\N	\N
plant	11	reconciled	0	3	1018	1019	6	2026-03-02 00:00:00+00	2026-03-02 00:00:00+00	f	2026-12-31 04:50:28.407944+00	-1638115634	\\x9e5c56ce	1	0	0	0	1	0	0	0	0	\\x00000000	\\x01080180fd951c0100010001040100	0	0	{}	2026-12-31 04:50:28.417298+00	2026-12-31 04:50:28.517376+00	\N	\N
plant	12	reconciled	1	3	1019	1020	28	2026-12-31 04:50:28.537157+00	2026-12-31 04:50:28.537157+00	f	2026-12-31 04:50:28.538273+00	603792470	\\x23fd2456	2	0	0	0	1	0	0	0	0	\\x00000000	\\x010801c4b9cb1c0100010001040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:50:28.550706+00	2026-12-31 04:50:28.580751+00	\N	\N
plant	13	reconciled	0	3	1020	1021	18	2026-12-31 04:50:28.643732+00	2026-12-31 04:50:28.643732+00	f	2026-12-31 04:50:28.644432+00	1356325588	\\x50d7e2d4	2	1	0	0	0	0	1	0	846983631	\\x327bf1cf	\\x010201c4b9cb1c0102010001040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:50:28.659583+00	2026-12-31 04:50:28.665695+00	\N	\N
plant	14	reconciled	0	3	1021	1022	18	2026-12-31 04:50:28.693849+00	2026-12-31 04:50:28.693849+00	f	2026-12-31 04:50:28.694538+00	-1403100046	\\xac5e6472	2	1	0	0	0	0	1	0	-1108317561	\\xbdf06a87	\\x010201c4b9cb1c0102010001040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:50:28.703981+00	2026-12-31 04:50:28.708528+00	\N	\N
plant	15	grouped	0	3	1022	1023	30	2026-12-31 04:50:28.793285+00	2026-12-31 04:50:28.793285+00	f	2026-12-31 04:50:28.793995+00	-274445005	\\xefa44d33	2	0	1	0	0	0	1	1	-2057120775	\\x8562d3f9	\\x010401c4b9cb1c0102010201040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:50:28.810463+00	\N	\N	\N
plant	16	transformed	0	3	1023	1024	30	2026-12-31 04:50:28.814008+00	2026-12-31 04:50:28.814008+00	f	2026-12-31 04:50:28.814473+00	342905641	\\x14705329	2	0	1	0	0	0	1	1	-81060678	\\xfb2b1cba	\\x010401c4b9cb1c0102010201040100	0	0	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}	2026-12-31 04:50:28.823278+00	\N	\N	\N
plant	17	cut	0	3	1024	1025	30	2026-12-31 04:50:28.82459+00	2026-12-31 04:50:28.82459+00	f	2026-12-31 04:50:28.825181+00	-1191939610	\\xb8f471e6	\N	0	0	0	0	0	0	0	0	\N	\N	0	0	{}	\N	\N	\N	\N
\.
COPY reckon.outcome_runs (first_seq, next_seq, stream, outcome) FROM stdin;
1014	1015	plant	ignored
1016	1017	plant	dead
1018	1019	plant	ignored
1006	1007	plant	duplicate
1007	1008	plant	dead
1009	1010	plant	duplicate
1010	1011	plant	partial
1011	1012	plant	written_off
1012	1013	plant	dead
1019	1020	plant	ignored
1022	1023	plant	partial
1023	1024	plant	partial
\.
COPY reckon.signals (id, stream, device, name, type, unit, declared, created_at) FROM stdin;
2	plant	oven/1	temp	float	°C	f	2026-12-31 04:50:28.109968+00
3	plant	oven/6	temp	float	°C	f	2026-12-31 04:50:28.187907+00
4	plant	oven/2	temp	float	°C	f	2026-12-31 04:50:28.261747+00
5	plant	oven/1	mode	text	\N	f	2026-12-31 04:50:28.261747+00
6	plant	oven/1	lit	boolean	\N	f	2026-12-31 04:50:28.261747+00
7	plant	oven/4	temp	float	°C	f	2026-12-31 04:50:28.352721+00
8	plant	door	value	text	\N	f	2026-12-31 04:50:28.440795+00
10	plant	kiln	temp	float	°C	f	2026-12-31 04:50:28.650547+00
11	plant	oven/7	temp	float	°C	f	2026-12-31 04:50:28.698438+00
1	plant	g/n	x	integer	\N	f	2026-12-31 04:50:28.056049+00
12	plant	oven/5	temp	float	°C	f	2026-12-31 04:50:28.801029+00
\.
COPY reckon.facts ("time", signal_id, seq, batch_key, value, time_source, value_text, quality) FROM stdin;
2026-12-31 04:50:28.041153+00	1	0	1099511627776	1	1	\N	\N
2026-12-31 04:50:28.18438+00	3	1004	1099511627780	66	1	\N	\N
2026-03-02 10:01:00+00	2	1008	1099511627781	182	0	\N	good
2026-12-31 04:50:28.253866+00	2	1011	1099511627781	0.1	1	\N	\N
2026-12-31 04:50:28.251965+00	4	1005	1099511627781	20	1	\N	\N
2026-03-02 10:01:00+00	5	1008	1099511627781	\N	0	Glühen	good
2026-12-31 04:50:28.253862+00	5	1010	1099511627781	\N	1	idle	\N
2026-03-02 10:01:00+00	6	1008	1099511627781	1	0	\N	good
2026-12-31 04:50:28.309522+00	1	1015	1099511627784	7	1	\N	\N
2026-03-02 10:03:20+00	7	1017	1099511627786	30	0	\N	\N
2026-12-31 04:50:28.278481+00	8	1013	1099511627782	\N	1	open	\N
2026-12-31 04:50:28.643732+00	10	1020	1099511627789	88	1	\N	\N
2026-12-31 04:50:28.693849+00	11	1021	1099511627790	77	1	\N	\N
2026-12-31 04:50:28.793285+00	12	1022	1099511627791	50	1	\N	\N
2026-12-31 04:50:28.814008+00	12	1023	1099511627792	50	1	\N	\N
\.
COPY reckon.dead_letters (seq, segment_id, arrived_at, stream, device, code, reason, dismissal_id, first_device) FROM stdin;
1	1	2026-12-31 04:50:28.076421+00	plant	press	no_route	No route matches the topic "press". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	\N	\N
1007	3	2026-12-31 04:50:28.251965+00	plant	oven/\\xff	bad_text	Device oven/\\xff sent a payload that is not text; it starts with the bytes 00 ff. Set the route's format: bytes with a layout, or protobuf, cbor or msgpack. If it is text, set the route's encoding, or declare its signal as text.	\N	\N
1012	3	2026-12-31 04:50:28.253869+00	plant	oven/1	invalid_json	Device oven/1 sent a payload that is not valid JSON: a key in double quotes was expected at byte 2, where the payload ends. Mend the sender, or the route's format or encoding.	\N	\N
1016	3	2026-12-31 04:50:28.326966+00	plant	g/unborn	unknown_alias	Device g/unborn sent a value for the alias 1, which no birth in force names. The route has rebirth: true, so the node is asked for a new birth.	\N	\N
1010	3	2026-12-31 04:50:28.253862+00	plant	oven/1	out_of_range	Device oven/1 sent 99999 for "temp", which is 9999.9 once scaled, and so above its max of 1200. Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.	1	\N
1022	3	2026-12-31 04:50:28.793285+00	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	\N	\N
1023	3	2026-12-31 04:50:28.814008+00	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	\N	\N
\.
COPY reckon.problems (id, stream, device, code, reason, open, first_seq, last_seq, first_seen, last_seen, opened_at, dismissed, resolved, dismissal_id, dismissed_before, reopened) FROM stdin;
1	plant	press	no_route	No route matches the topic "press". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	1	1	1	2026-12-31 04:50:28.076421+00	2026-12-31 04:50:28.076421+00	2026-12-31 04:50:28.085604+00	0	0	\N	0	f
2	plant	oven/\\xff	bad_text	Device oven/\\xff sent a payload that is not text; it starts with the bytes 00 ff. Set the route's format: bytes with a layout, or protobuf, cbor or msgpack. If it is text, set the route's encoding, or declare its signal as text.	1	1007	1007	2026-12-31 04:50:28.251965+00	2026-12-31 04:50:28.251965+00	2026-12-31 04:50:28.270757+00	0	0	\N	0	f
3	plant	oven/1	invalid_json	Device oven/1 sent a payload that is not valid JSON: a key in double quotes was expected at byte 2, where the payload ends. Mend the sender, or the route's format or encoding.	1	1012	1012	2026-12-31 04:50:28.253869+00	2026-12-31 04:50:28.253869+00	2026-12-31 04:50:28.270757+00	0	0	\N	0	f
6	plant	g/unborn	unknown_alias	Device g/unborn sent a value for the alias 1, which no birth in force names. The route has rebirth: true, so the node is asked for a new birth.	1	1016	1016	2026-12-31 04:50:28.326966+00	2026-12-31 04:50:28.326966+00	2026-12-31 04:50:28.337801+00	0	0	\N	0	f
4	plant	oven/1	out_of_range	Device oven/1 sent 99999 for "temp", which is 9999.9 once scaled, and so above its max of 1200. Check the sensor, widen the range under the route's signals, or set on_fail: flag to store such values as bad.	0	1010	1010	2026-12-31 04:50:28.253862+00	2026-12-31 04:50:28.253862+00	2026-12-31 04:50:28.270757+00	1	0	1	1019	f
5	plant	door	no_route	No route matches the topic "door". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.	0	1013	1013	2026-12-31 04:50:28.278481+00	2026-12-31 04:50:28.278481+00	2026-12-31 04:50:28.287777+00	0	1	\N	0	f
7	plant	oven/5	empty_value	Device oven/5 sent null for "mode", so there is no reading to store. If that is normal for it, set nulls: skip on its route, or list the path under skip.	1	1022	1022	2026-12-31 04:50:28.793285+00	2026-12-31 04:50:28.793285+00	2026-12-31 04:50:28.811233+00	0	0	\N	0	f
\.
COPY reckon.gap_log (id, stream, device, kind, started_at, ended_at, missing, detail, detected_at) FROM stdin;
1	plant	\N	broker_dropped	2026-12-31 04:50:28.250394+00	2026-12-31 04:50:28.250394+00	\N	The broker dropped 3 messages.	2026-12-31 04:50:28.250033+00
2	plant	oven/1	sequence	2026-12-31 04:50:28.25381+00	2026-12-31 04:50:28.253862+00	3	The producer's counter went from 1 to 5.	2026-12-31 04:50:28.261747+00
\.
COPY reckon.counters (stream, device, value, arrived_at, skipped) FROM stdin;
plant	oven/1	5	2026-12-31 04:50:28.253862+00	0
\.
COPY reckon.rebirth_requests (stream, topic, requested_at, sent) FROM stdin;
plant	spBv1.0/g/NCMD/unborn	2026-12-31 04:50:28.331356+00	f
\.
COPY reckon.intake_leases (key, holder, counter, landed, expires_at, heard_at, qos0_at, connected) FROM stdin;
-8854849492332186234	\N	1	3	2026-12-31 04:50:28.253285+00	2026-12-31 04:50:28.248253+00	2026-12-31 04:50:28.252342+00	f
\.
COPY reckon.intake_sessions (key, stream, broker, client_id, host, pid, filters, granted, is_new, numbering, packet_id, packet_landed, shared_at) FROM stdin;
-8854849492332186234	plant	127.0.0.1:1883	reckon-plant	worker-1	1	{oven/#}	{}	f		0	0	\N
\.
COPY reckon.drop_counters (key, topic, value, steady_at, uptime, uptime_at, gap_id, gap_drops) FROM stdin;
-8854849492332186234	$SYS/broker/publish/messages/dropped	3	2026-12-31 04:50:28.250394+00	0	2026-12-31 04:50:28.250394+00	1	0
\.
COPY reckon.alerts (id, check_name, subject, stream, severity, text, next_step, since, fired_at, checked_at, resolved_at, revision, revised_at, told_items, untold_items, silenced_items, all_items_silenced, stream_silenced) FROM stdin;
1	dead_letters	plant	plant	warning	Dead letters are open.	Mend them.	2026-12-31 04:50:28.620757+00	2026-12-31 04:50:28.620794+00	2026-12-31 04:50:28.620794+00	\N	0	2026-12-31 04:50:28.620794+00	{}	{}	{}	f	f
\.
COPY reckon.deliveries (id, alert_id, revision, receiver, status, severity, text, next_step, queued_at, attempts, due_at, last_error, delivered_at) FROM stdin;
1	1	0	receiver	firing	warning	Dead letters are open.	Mend them.	2026-12-31 04:50:28.620794+00	0	2026-12-31 04:50:28.620794+00	\N	\N
\.
COPY reckon.silences (id, stream, device, starts_at, ends_at, reason, created_by, created_at, ended_by, first_device) FROM stdin;
1	plant	\N	2026-12-31 04:50:28.620757+00	2026-12-31 05:50:28.620757+00	For the record.	test	2026-12-31 04:50:28.6234+00	\N	\N
\.
COPY reckon.licenses (name, state, expires_at, text, checked_at) FROM stdin;
extension	valid	\N	It is valid.	2026-12-31 04:50:28.636511+00
\.
COPY reckon.workers (id, host, roles, started_at, seen_at, present_since, intake_problems, settings, pid) FROM stdin;
1	worker-1	{intake}	2026-12-31 04:50:28.637926+00	2026-12-31 04:50:28.637926+00	2026-12-31 04:50:28.637926+00	{"plant": "The broker is down."}	\N	0
YCGH6AVSM35SSTRCNEGQZ25P2C	worker-2	{process}	2026-12-31 04:50:28.843659+00	2026-12-31 04:50:28.843659+00	2026-12-31 04:50:28.843659+00	\N	{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}}	389
\.
COPY reckon.check_runs (name, finished_at) FROM stdin;
audit	2026-12-31 04:50:28.638359+00
\.
COPY reckon.audits (stream, next_seq, hole, discrepancy) FROM stdin;
plant	1019	\N	\N
\.
COPY reckon.device_slots (stream, slot, device, routes, rules_version, max_silence, first_seen, died_at, retired_at) FROM stdin;
plant	0	g/n	{542939451,542939451}	1	\N	2026-12-31 04:50:28.056049+00	\N	\N
plant	1	oven/1	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:50:28.109968+00	\N	\N
plant	2	oven/6	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:50:28.187907+00	\N	\N
plant	3	oven/2	{0,0}	1	\N	2026-12-31 04:50:28.261747+00	\N	\N
plant	4	oven/\\xff	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:50:28.261747+00	\N	\N
plant	5	g/unborn	{542939451,542939451}	1	\N	2026-12-31 04:50:28.331356+00	\N	\N
plant	6	oven/4	{-277182555,-59438659}	1	00:05:00	2026-12-31 04:50:28.352721+00	\N	\N
plant	7	kiln	{-277182555,-59438659}	2	00:05:00	2026-12-31 04:50:28.650547+00	\N	\N
plant	8	oven/7	{-277182555,-59438659}	2	00:05:00	2026-12-31 04:50:28.698438+00	\N	\N
plant	9	oven/5	{-277182555,-59438659}	2	00:05:00	2026-12-31 04:50:28.801029+00	\N	\N
\.
COPY reckon.device_pages (stream, page, last_seen) FROM stdin;
plant	0	{"2026-12-31 04:50:28.309522+00","2026-12-31 04:50:28.253869+00","2026-12-31 04:50:28.18438+00",-infinity,"2026-12-31 04:50:28.251965+00","2026-12-31 04:50:28.326966+00","2026-12-31 04:50:28.346545+00","2026-12-31 04:50:28.643732+00","2026-12-31 04:50:28.693849+00","2026-12-31 04:50:28.814008+00",-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity,-infinity}
\.
COPY reckon.device_rules (stream, version) FROM stdin;
plant	2
\.
COPY reckon.imported_runs (stream, first_seq, next_seq, imported_at) FROM stdin;
plant	1025	1026	2026-12-31 04:50:28.831626+00
plant	1026	1027	2026-12-31 04:50:28.839297+00
\.
COPY reckon.dismissals (id, stream, device, code, seq, dead_letters, first_arrival, last_arrival, reason, dismissed_by, dismissed_at, first_device) FROM stdin;
1	plant	oven/1	out_of_range	\N	1	2026-12-31 04:50:28.253862+00	2026-12-31 04:50:28.253862+00	For the record.	test	2026-12-31 04:50:28.425233+00	\N
\.
COPY reckon.replays (id, stream, selection, rules_version, reason, started_by, started_at, workflow_id, state, first_seq, next_seq, cursor_seq, expired, changes, unbalanced_batches, first_arrival, last_arrival, recount_problems, advanced_at, failure, ended_at, cancelled_by) FROM stdin;
2	plant	{"topic":"noise","partial":true}	2	For the record.	test	2026-12-31 04:50:28.500515+00		done	1003	1019	1019	1003	{"messages":3,"changed":0,"skipped":1,"before":{"stored":0,"partial":0,"dead":0,"ignored":3,"duplicate":0},"after":{"stored":0,"partial":0,"dead":0,"ignored":3,"duplicate":0},"facts":{"added":0,"removed":0,"changed":0},"mended":0,"still_dead":0,"newly_dead":0,"facts_to_dead_letters":0,"devices":[],"signals":[],"truncated":false,"samples":[]}	0	\N	\N	f	2026-12-31 04:50:28.530591+00		2026-12-31 04:50:28.53509+00	
3	plant	{"topic":"oven/+","partial":true}	2	For the record.	test	2026-12-31 04:50:28.787976+00		running	1003	1022	1003	1003	{"messages":0,"changed":0,"skipped":0,"before":{"stored":0,"partial":0,"dead":0,"ignored":0,"duplicate":0},"after":{"stored":0,"partial":0,"dead":0,"ignored":0,"duplicate":0},"facts":{"added":0,"removed":0,"changed":0},"mended":0,"still_dead":0,"newly_dead":0,"facts_to_dead_letters":0,"devices":[],"signals":[],"truncated":false,"samples":[]}	0	\N	\N	f	\N		\N	
1	plant	{"dead_letters":true}	2	For the record.	test	2026-12-31 04:50:28.430824+00		done	0	1019	1019	0	{"messages":5,"changed":1,"skipped":0,"before":{"stored":0,"partial":0,"dead":5,"ignored":0,"duplicate":0},"after":{"stored":1,"partial":0,"dead":4,"ignored":0,"duplicate":0},"facts":{"added":1,"removed":0,"changed":0},"mended":1,"still_dead":4,"newly_dead":0,"facts_to_dead_letters":0,"devices":[{"device":"door","before":{"stored":0,"partial":0,"dead":1,"ignored":0,"duplicate":0},"after":{"stored":1,"partial":0,"dead":0,"ignored":0,"duplicate":0}}],"signals":[{"device":"door","signal":"value","added":1,"removed":0,"changed":0}],"truncated":false,"samples":[{"kind":"added","seq":1013,"device":"door","subject":"value","before":"","after":"\\"open\\" at 2026-12-31T04:50:28.278481Z (arrival)"}]}	0	2026-12-31 04:50:28.278481+00	2026-12-31 04:50:28.278481+00	f	2026-12-31 04:50:28.45234+00		2026-12-31 04:50:28.458106+00	
\.
COPY reckon.resolved_dead_letters (seq, replay_id, arrived_at, resolved_at, stream, device, code, reason) FROM stdin;
1013	1	2026-12-31 04:50:28.278481+00	2026-12-31 04:50:28.440795+00	plant	door	no_route	No route matches the topic "door". Add a route whose topic matches it, with ignore if these messages are not readings, and then replay them; reckon suggest proposes routes.
\.
COPY reckon.write_offs (id, stream, kind, messages, seqs, first_minute, last_minute, reason, written_off_by, written_off_at) FROM stdin;
1	plant	landing	1	\N	2026-12-31 04:50:00+00	2026-12-31 04:50:00+00	For the record.	test	2026-12-31 04:50:28.463887+00
2	plant	archive	1	{[1011,1012)}	2026-12-31 04:50:00+00	2026-12-31 04:50:00+00	For the record.	test	2026-12-31 04:50:28.47464+00
\.
COPY reckon.append_keys (stream, key, digest, first_seq, first_stream_ts, next_seq, last_stream_ts, adjusted, appended_at) FROM stdin;
plant	\\x6669727374	\\xfc03810f34664aa56134754839d167977debfc71f33d726e21d068530d3cb797	1017	0	1018	0	0	2026-12-31 04:50:28.346545+00
\.
COPY reckon.imports (stream, digest, file, messages, imported, head_digest, imported_digest, first_seq, next_seq, started_at, updated_at) FROM stdin;
plant	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	stdin	1	1	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	\\x1652c9b381680a9be531a1c50dd8242e64f0cb8325c2d4456f1f74a6e513bba2	1025	1026	2026-12-31 04:50:28.831626+00	2026-12-31 04:50:28.831626+00
plant	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	stdin	1	1	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	1026	1027	2026-12-31 04:50:28.839297+00	2026-12-31 04:50:28.839297+00
\.
COPY reckon.settings (version, body, applied_at, applied_by) FROM stdin;
1	{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}, "cold_storage": {"url": "file:///tmp/TestThisBuildOpensWhatItStored1450731937/002"}}	2026-12-31 04:50:28.163334+00	test
2	{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}}	2026-12-31 04:50:28.243388+00	test
\.
COPY reckon.settings_seen (body, waiting) FROM stdin;
{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}, "cold_storage": {"url": "file:///tmp/TestThisBuildOpensWhatItStored1450731937/002"}}	{}
{"streams": {"plant": {"topics": null, "backlog": {"max_age": "5m"}, "freshness": {"during": "", "max_silence": "10m"}, "retention": {"archive": "30d"}, "dead_letters": {"max_per_hour": 100}}}, "licenses": {}, "timezone": "UTC", "receivers": null, "schedules": {"audit": "*/5 * * * *", "license": "0 * * * *", "rollups": "*/5 * * * *", "freshness": "* * * * *", "retention": "0 * * * *", "dead_letters": "* * * * *"}}	{}
\.
COPY reckon.witnesses (id, number, seen_at, heads) FROM stdin;
2324405809717978954	1	2026-12-31 04:50:28.850365+00	{"plant": {"next_seq": 1027, "landing_id": 1026}}
\.
COPY reckon.identity (system_identifier, timeline, table_oid) FROM stdin;
7725326002335351190	00000001	17458
\.
COPY reckon.import_log (id, stream, imported_at, imported_by, reason, file, file_sha256) FROM stdin;
1	plant	2026-12-31 04:50:28.831626+00			stdin	\\x3bd74cf0e04ce6c73477396c1316ecee4c91ba3e1eace1ff29b0113f4bda7f0a
2	plant	2026-12-31 04:50:28.839297+00			stdin	\\x382fe567e65ec601cfde433f03d947988b71ffab645c790d6d82be8755653866
\.
COPY reckon.import_parts (import_id, first_seq, next_seq, messages, first_arrival, last_arrival, first_time, last_time) FROM stdin;
1	1025	1026	1	2026-12-31 04:50:28.831626+00	2026-12-31 04:50:28.831626+00	2026-03-02 10:01:40+00	2026-03-02 10:01:40+00
2	1026	1027	1	2026-12-31 04:50:28.839297+00	2026-12-31 04:50:28.839297+00	2026-03-02 09:00:00+00	2026-03-02 09:00:00+00
\.
COPY reckon.import_rows (stream, digest, first_seq, next_seq, topic, first_client_ts, last_client_ts, fingerprints) FROM stdin;
plant	\\x825c2a22703debf345f200ef931a2b93a68fce261054e4c288588392112e5f92	1026	1027	noise	1772442000000	1772442000000	\\x0000019cadc69a80d11f8d33c632d14a
\.
COPY reckon.cold_files (first_seq, next_seq, messages, bytes, last_stream_ts, checked_at, stream, sha256, next_sha256, verdicts_sha256) FROM stdin;
1003	1005	2	4818	1798692628184	2026-12-31 04:50:28.230441+00	plant	\\x552d0b1c979f88d0cb5bb95153dd42344760a892db9cfdd50c561d8afd0cea6f	\N	\\xa9754b7148fef1977a427324351930119e7de34cf8a88679aa453f0ad19c4cb5
\.
COPY reckon.cold_folders (stream, settings_version) FROM stdin;
plant	1
\.
COPY reckon.cold_faults (stream, subject, fault, since) FROM stdin;
plant	move	the disk is full	2026-12-31 04:50:28.242273+00
\.
COPY reckon.cold_verdicts (first_seq, next_seq, stream, verdicts) FROM stdin;
1003	1005	plant	\\x0108010202c4b9cb1c010001020200010401020200
\.
COPY reckon.merged_hours (first_id, last_id, first_cut, last_cut, stream, fact_times) FROM stdin;
3	4	2026-12-31 04:50:28.166924+00	2026-12-31 04:50:28.184965+00	plant	{["2026-12-31 00:00:00+00","2027-01-01 00:00:00+00")}
\.
COPY reckon.signal_hours (signal_id, hour, stream_id, facts, usable, count, min, max, sum, first, last, first_time, last_time, area, rise, first_usable, last_usable, live_seq, last_seq, dropped, earliest, latest) FROM stdin;
5	2026-03-02 10:00:00+00	1	1	1	0	\N	\N	\N	\N	\N	\N	\N	0	0	2026-03-02 10:01:00+00	2026-03-02 10:01:00+00	1008	1008	f	("2026-03-02 10:01:00+00",1008,,Glühen,good,0)	("2026-03-02 10:01:00+00",1008,,Glühen,good,0)
6	2026-03-02 10:00:00+00	1	1	1	1	1	1	5.421010862427522e-20	1	1	2026-03-02 10:01:00+00	2026-03-02 10:01:00+00	0	0	2026-03-02 10:01:00+00	2026-03-02 10:01:00+00	1008	1008	f	("2026-03-02 10:01:00+00",1008,1,,good,0)	("2026-03-02 10:01:00+00",1008,1,,good,0)
7	2026-03-02 10:00:00+00	1	1	1	1	30	30	1.6263032587282567e-18	30	30	2026-03-02 10:03:20+00	2026-03-02 10:03:20+00	0	0	2026-03-02 10:03:20+00	2026-03-02 10:03:20+00	1017	1017	f	("2026-03-02 10:03:20+00",1017,30,,,0)	("2026-03-02 10:03:20+00",1017,30,,,0)
1	2026-12-31 04:00:00+00	1	2	2	2	1	7	4.336808689942018e-19	1	7	2026-12-31 04:50:28.041153+00	2026-12-31 04:50:28.309522+00	1.4548312641388118e-20	3.2526065174565133e-19	2026-12-31 04:50:28.041153+00	2026-12-31 04:50:28.309522+00	0	1015	f	("2026-12-31 04:50:28.041153+00",0,1,,,1)	("2026-12-31 04:50:28.309522+00",1015,7,,,1)
2	2026-12-31 04:00:00+00	1	1	1	1	0.1	0.1	5.4210108624275225e-21	0.1	0.1	2026-12-31 04:50:28.253866+00	2026-12-31 04:50:28.253866+00	0	0	2026-12-31 04:50:28.253866+00	2026-12-31 04:50:28.253866+00	1011	1011	f	("2026-12-31 04:50:28.253866+00",1011,0.1,,,1)	("2026-12-31 04:50:28.253866+00",1011,0.1,,,1)
3	2026-12-31 04:00:00+00	1	1	1	1	66	66	3.577867169202165e-18	66	66	2026-12-31 04:50:28.18438+00	2026-12-31 04:50:28.18438+00	0	0	2026-12-31 04:50:28.18438+00	2026-12-31 04:50:28.18438+00	1004	1004	f	("2026-12-31 04:50:28.18438+00",1004,66,,,1)	("2026-12-31 04:50:28.18438+00",1004,66,,,1)
4	2026-12-31 04:00:00+00	1	1	1	1	20	20	1.0842021724855044e-18	20	20	2026-12-31 04:50:28.251965+00	2026-12-31 04:50:28.251965+00	0	0	2026-12-31 04:50:28.251965+00	2026-12-31 04:50:28.251965+00	1005	1005	f	("2026-12-31 04:50:28.251965+00",1005,20,,,1)	("2026-12-31 04:50:28.251965+00",1005,20,,,1)
5	2026-12-31 04:00:00+00	1	1	1	0	\N	\N	\N	\N	\N	\N	\N	0	0	2026-12-31 04:50:28.253862+00	2026-12-31 04:50:28.253862+00	1010	1010	f	("2026-12-31 04:50:28.253862+00",1010,,idle,,1)	("2026-12-31 04:50:28.253862+00",1010,,idle,,1)
2	2026-03-02 10:00:00+00	1	2	2	2	181.5	182	1.9705374484924043e-17	181.5	182	2026-03-02 10:00:00+00	2026-03-02 10:01:00+00	5.903480829183572e-16	2.710505431213761e-20	2026-03-02 10:00:00+00	2026-03-02 10:01:00+00	1005	1008	t	("2026-03-02 10:00:00+00",1002,181.5,,,0)	("2026-03-02 10:01:00+00",1008,182,,good,0)
\.
COPY reckon.dropped_parts (signal_id, hour, stream_id, facts, usable, count, min, max, sum, first, last, first_time, last_time, area, rise, first_usable, last_usable, live_seq, last_seq, dropped, earliest, latest) FROM stdin;
2	2026-03-02 10:00:00+00	1	1	1	1	181.5	181.5	9.839134715305953e-18	181.5	181.5	2026-03-02 10:00:00+00	2026-03-02 10:00:00+00	0	0	2026-03-02 10:00:00+00	2026-03-02 10:00:00+00	\N	1002	t	("2026-03-02 10:00:00+00",1002,181.5,,,0)	("2026-03-02 10:00:00+00",1002,181.5,,,0)
\.
COPY reckon.stale_hours (signal_id, hour, noted_at, stream_id, facts) FROM stdin;
8	2026-12-31 04:00:00+00	2026-12-31 04:50:28.440795+00	1	1
5	2026-03-02 10:00:00+00	2026-12-31 04:50:28.47464+00	1	0
6	2026-03-02 10:00:00+00	2026-12-31 04:50:28.47464+00	1	0
1	2026-12-31 04:00:00+00	2026-12-31 04:50:28.47464+00	1	0
2	2026-12-31 04:00:00+00	2026-12-31 04:50:28.47464+00	1	0
4	2026-12-31 04:00:00+00	2026-12-31 04:50:28.47464+00	1	0
5	2026-12-31 04:00:00+00	2026-12-31 04:50:28.47464+00	1	0
2	2026-03-02 10:00:00+00	2026-12-31 04:50:28.47464+00	1	0
\.
COPY reckon.rollup_progress (stream, next_seq, next_batch, upgraded_at, failure, drop_failure) FROM stdin;
plant	1018	11	\N		
\.
COPY reckon.fact_drops (stream, next_seq, before, dropped_at) FROM stdin;
plant	1005	2026-12-30 04:00:00+00	2026-12-31 04:50:28.393957+00
\.
COPY reckon.settled_books (stream, before, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, cold) FROM stdin;
plant	2026-12-30 04:50:28.404736+00	0	0	0	0	0	0	0	0	0	0	0
\.
COPY reckon.book_corrections (stream, minute, received, archived, expired, written_off, stored, partial, dead, ignored, duplicate, facts, cold) FROM stdin;
plant	2026-03-02 00:00:00+00	1	1	0	0	0	0	0	0	0	0	0
plant	2026-03-02 00:00:00+00	0	0	0	0	0	0	0	1	0	0	0
\.
COPY reckon.aliases (stream, sent_device, sent_signal, name) FROM stdin;
plant	oven/8		kiln
\.
COPY reckon.name_stamps (stream, stamp) FROM stdin;
plant	5758327226395608475
\.
COPY reckon.signal_sources (signal_id, route, noted_at, topic, route_when, route_preset) FROM stdin;
1	2566111915618493113	2026-12-31 04:50:28.056049+00	spBv1.0/g/NBIRTH/n		sparkplug
2	6974409012713916672	2026-12-31 04:50:28.109968+00	oven/1		
3	6974409012713916672	2026-12-31 04:50:28.187907+00	oven/6		
4	6974409012713916672	2026-12-31 04:50:28.261747+00	oven/2		
5	6974409012713916672	2026-12-31 04:50:28.261747+00	oven/1		
6	6974409012713916672	2026-12-31 04:50:28.261747+00	oven/1		
7	6974409012713916672	2026-12-31 04:50:28.352721+00	oven/4		
8	3981228683256650026	2026-12-31 04:50:28.440795+00	door		
10	6974409012713916672	2026-12-31 04:50:28.650547+00	oven/8		
11	6974409012713916672	2026-12-31 04:50:28.698438+00	oven/7		
12	6974409012713916672	2026-12-31 04:50:28.801029+00	oven/5		
\.
COPY reckon.shortfalls (stream, device, signal_id, kind, expected, present, since) FROM stdin;
plant	mute	0	never_spoke	0	0	2026-12-31 04:50:28.620757+00
\.
COPY reckon.coverage_cursors (stream, device) FROM stdin;
plant	oven/1
\.
COPY reckon.act_log (id, at, stream, kind, ref, name, authenticated, database_user, reason, detail) FROM stdin;
1	2026-12-31 04:50:28.035384+00	plant	apply	1	test	f	reckon		version 1 of the rules, with SHA-256 a112785b0cdf8edc6c20862839da6f64f7807e2539e6b7f5ea224782d2453a18
2	2026-12-31 04:50:28.163334+00	\N	apply	1	test	f	reckon		version 1 of the settings, with SHA-256 0ab1158bcb514955e4228448d2d656b44deba799d21e0051d2598e1f7009794f
3	2026-12-31 04:50:28.243388+00	\N	apply	2	test	f	reckon		version 2 of the settings, with SHA-256 54cbe13275219752738f8b7ec77c3b906507a1815227cc9e2f3e97c36a4f6579
4	2026-12-31 04:50:28.425233+00	plant	dismiss	1	test	f	reckon	For the record.	out_of_range of device oven/1
5	2026-12-31 04:50:28.42781+00	plant	apply	2	test	f	reckon		version 2 of the rules, with SHA-256 e3a330dcee840f87537931fd9279cd6e9cb1896cab812a9c1bcf658de28fa0e7
6	2026-12-31 04:50:28.430824+00	plant	replay	1	test	f	reckon	For the record.	replay 1 of {"dead_letters":true} by version 2 of the rules
7	2026-12-31 04:50:28.463887+00	plant	write_off	1	test	f	reckon	For the record.	write-off 1, of the kind landing
8	2026-12-31 04:50:28.47464+00	plant	write_off	2	test	f	reckon	For the record.	write-off 2, of the kind archive
9	2026-12-31 04:50:28.500515+00	plant	replay	2	test	f	reckon	For the record.	replay 2 of {"topic":"noise","partial":true} by version 2 of the rules
10	2026-12-31 04:50:28.580751+00	plant	erase	\N	test	f	reckon	For the record.	seq 1019, with 1 fact and 0 dead letters
11	2026-12-31 04:50:28.6234+00	plant	silence	1	test	f	reckon	For the record.	silence 1 from 2026-12-31T04:50:28Z to 2026-12-31T05:50:28Z
12	2026-12-31 04:50:28.641186+00	\N	token_create	\N	test	f	reckon	For the record.	token dashboard, with the role viewer
13	2026-12-31 04:50:28.670494+00	plant	rename	\N	test	f	reckon	For the record.	device "oven/8" to "kiln"
14	2026-12-31 04:50:28.787976+00	plant	replay	3	test	f	reckon	For the record.	replay 3 of {"topic":"oven/+","partial":true} by version 2 of the rules
15	2026-12-31 04:50:28.831248+00	plant	import	1		f	reckon		import 1 of stdin, with SHA-256 3bd74cf0e04ce6c73477396c1316ecee4c91ba3e1eace1ff29b0113f4bda7f0a
16	2026-12-31 04:50:28.838976+00	plant	import	2		f	reckon		import 2 of stdin, with SHA-256 382fe567e65ec601cfde433f03d947988b71ffab645c790d6d82be8755653866
\.
COPY reckon.seal_log ("position", ref, stream, kind, hashes, body, names) FROM stdin;
0	0		start	\\x849ea815f951ab997ce9cb4f0fcd67942747d036d952c35e5d9853eb8bb84fe4	{"kind":"start","at":"2026-12-31T04:50:28Z","installation":"c7a51d46"}	\N
1	1		act	\\x667ea27c228a43bace5e2d94e6d4094bb01cda8160ee2a51118c5a1cafc2c9c20856a57bdb915e47b0e169acb914ac38ecc78fdf218c33ea42b38eab626a49a7	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":1,"at":"2026-12-31T04:50:28.035384Z","stream":"plant","kind":"apply","ref":1,"name":"test","database_user":"reckon","detail":"version 1 of the rules, with SHA-256 a112785b0cdf8edc6c20862839da6f64f7807e2539e6b7f5ea224782d2453a18"}}	\N
2	2	plant	names	\\x1482b9596cea22a43ed730a49648722d65bb0c7c2487299c915143f0d2a41c06	{"kind":"names","at":"2026-12-31T04:50:28Z","stream":"plant","names":[{"id":1,"sha256":"e7f8b1a1609554cf02c51999440735a20779f4d043ed18be88246c8cb6c11794"},{"id":2,"sha256":"e7a575b9237799b5d3742d3c00fe2657b73cba37b83e5ae43c9db7c13afb566b"}]}	{"1": ["g/n", "x"], "2": ["oven/1", "temp"]}
3	0	plant	rows	\\x4194aaa87d4a8fc51e5a6c532abb0c3a2d160f9ae2812d61ae8ed06c9bf548aff555bfcd4e64aa49081aa52ac5441c0563453aa0d0bc6cb2bd44bb94dc8fdc150bfdd54d881580d076c224d81d75bdc81b63309110776f6ca957271249968813	{"kind":"rows","at":"2026-12-31T04:50:28Z","stream":"plant","range":{"first_seq":0,"next_seq":1003,"first_key":1099511627776,"last_key":1099511627778,"segment":1},"messages":{"499636":"1003 klfOTB0VUt458Oyak8lA77nztJkYKlCsqwYje1iT8SITgwmJQObGdAAAAAA"},"facts":{"492346":"1 U0nIKUBzKqP4+pSrlZu51U8qFtpyzSn7MnNhFEFseZ5PCkk3XkKTsB4Ukm8","499636":"1 xUmDUnFgLUJ9UZGLsRKsy/Vl3GQyZY7+JcIgoxOcsLA8HwVLAAAAADwfBUs"}}	\N
4	1003	plant	expiry	\\xebc515d5c77fadced81583324f07d00795a319c38ab6976b60f8fa56f971edcb	{"kind":"expiry","at":"2026-12-31T04:50:28Z","stream":"plant","removal":{"next_seq":1003,"age":"-876000h0m0s"},"hours":[[499636,499637]]}	\N
5	2		act	\\x3d868b36dc79e16aa1baae99761cfa1e600c6021d445812c7beedc8986fb48f36c14b1a74de08818a7b91da115d63ce9de2f1c7b0632af3178203e565fb7a2c1	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":2,"at":"2026-12-31T04:50:28.163334Z","kind":"apply","ref":1,"name":"test","database_user":"reckon","detail":"version 1 of the settings, with SHA-256 0ab1158bcb514955e4228448d2d656b44deba799d21e0051d2598e1f7009794f"}}	\N
6	3	plant	names	\\x8916681540a3726e928d22e9490fd4095c2cc9df40821c8a22f7256bfc7ecde3	{"kind":"names","at":"2026-12-31T04:50:28Z","stream":"plant","names":[{"id":3,"sha256":"10c64cb5c976ef8f5428a8a07a4e58cae3596cdd61ddbf5ec7df6aa0bc4f0e23"}]}	{"3": ["oven/6", "temp"]}
7	1003	plant	rows	\\xf9e02f8fa11618a12eb650eb3af3ab1a433c8525acf45fa26afb56148cfb1c1e41d32bfbbc336f0ab2f1551ebd6641fd228ec9343b30c8f6046a28cf29a4b7dc399f12a73ba05c0237a226b9be92d4b95fd860962a242288cffe1cfd74a8fb5c50e9a2e8900a03df86378cb61ee7f0ae5db076e075325409d9ce16a896aa7ff6	{"kind":"rows","at":"2026-12-31T04:50:28Z","stream":"plant","range":{"first_seq":1003,"next_seq":1005,"first_key":1099511627779,"last_key":1099511627780,"segment":2},"messages":{"499636":"2 Wx0jEiLjwqsdIYK06NL78pAYGHIgkDlRiZv1/EfnByR5VtRfAMb0RAAAAAA"},"facts":{"499636":"1 HqBLKYI3Ebpc4NSzmq9kn9sQWeB4vi386f7IMCoCzssWE9eeFdGgVUI7hto"}}	\N
8	1005	plant	expiry	\\x4527f8d3cdc336ba12a72711126b77baab7c3daecafaf1561c0a5bee1013d850	{"kind":"expiry","at":"2026-12-31T04:50:28Z","stream":"plant","removal":{"next_seq":1005,"age":"-876000h0m0s"},"files":[{"first_seq":1003,"next_seq":1005,"sha256":"552d0b1c979f88d0cb5bb95153dd42344760a892db9cfdd50c561d8afd0cea6f"}],"hours":[[499636,499637]]}	\N
9	3		act	\\x1aa3d3cc6db0fb5c268b401b9f4efdea1b6ef05795ca71dbf05687e7cc47e66b2256a2f9735f2ba05782aeaaaa1d9a3988b25ba5ad7ca0c458ebd9165790f582	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":3,"at":"2026-12-31T04:50:28.243388Z","kind":"apply","ref":2,"name":"test","database_user":"reckon","detail":"version 2 of the settings, with SHA-256 54cbe13275219752738f8b7ec77c3b906507a1815227cc9e2f3e97c36a4f6579"}}	\N
10	1005	plant	drop	\\x334f04bc6df30b43fe2c0427bcc4c8945e7300db2997730eb9e435aad9c3527a	{"kind":"drop","at":"2026-12-31T04:50:28Z","stream":"plant","removal":{"next_seq":1005,"before":499612,"begun":true,"age":"1d"},"hours":[[492346,499612]]}	\N
11	1005	plant	drop	\\x306e26ddf3a9e11de1e3625f9602b38fc69017d1a0e6b3153414a9bc87de7415bc4673085968f8375d12ed2cc6c68d8e7c9d0922e7ee9c5f1871a1fdf322bad1938977a624b16407375fe693c3438c39e767469b3a1eea09e9d11cb941206b9e	{"kind":"drop","at":"2026-12-31T04:50:28Z","stream":"plant","removal":{"next_seq":1005,"before":499612,"age":"1d"},"hours":[[492346,499612]]}	\N
12	4		act	\\xd3b462853bc1da1552400334b8fc361ec2804ea9281a53effcae32e460ed5f83	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":4,"at":"2026-12-31T04:50:28.425233Z","stream":"plant","kind":"dismiss","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"out_of_range of device oven/1"}}	\N
13	5		act	\\xf3a05ba391344b570408814a0bc2468604d9abf4caf0c66c652adb98b2ca1e04b88ac89a37523abc1626862b858591a9ce9eb1dfb71ac7dc00d645215065b22b	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":5,"at":"2026-12-31T04:50:28.42781Z","stream":"plant","kind":"apply","ref":2,"name":"test","database_user":"reckon","detail":"version 2 of the rules, with SHA-256 e3a330dcee840f87537931fd9279cd6e9cb1896cab812a9c1bcf658de28fa0e7"}}	\N
14	6		act	\\xb0c525f6109d914dffd860341d9221df10f5d6ca77eb177a7bc686b38400fba2	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":6,"at":"2026-12-31T04:50:28.430824Z","stream":"plant","kind":"replay","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"replay 1 of {\\"dead_letters\\":true} by version 2 of the rules"}}	\N
15	7		act	\\xe5483a968eca2863d832d921e866fa7548116704a4dfee85224e15b1051695f4157655679ce6b78420dfcbf59a3f15f41b7e46e4a6312ef8c8721fe90eac77752f5652d8aa7371ef9c89f7123ea3db4d26667952d1575884cf50e17851188599d3c76123fe725efdf874e89d255d8033d8016acb220359be61fb4ab8ea7d7861ff0b67401193284b3f6312b1d30e18959fcd4e323ff741d41d2167fd1f258c47	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":7,"at":"2026-12-31T04:50:28.463887Z","stream":"plant","kind":"write_off","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"write-off 1, of the kind landing"}}	\N
16	8		act	\\x6c7a8bba73ba756ab8bcb58259bcde90d02f91dd80becc629d2da349a1b669bf	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":8,"at":"2026-12-31T04:50:28.47464Z","stream":"plant","kind":"write_off","ref":2,"name":"test","database_user":"reckon","reason":"For the record.","detail":"write-off 2, of the kind archive"}}	\N
17	9		act	\\x158d5199a9969f3b2b69c0a4ebccaad817c028c645f1e48f7d3e2f373d1cc789942f1766f07dbff2f0b5011209d80c71a63e331f8d977dcb0034a805d2c422c5	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":9,"at":"2026-12-31T04:50:28.500515Z","stream":"plant","kind":"replay","ref":2,"name":"test","database_user":"reckon","reason":"For the record.","detail":"replay 2 of {\\"topic\\":\\"noise\\",\\"partial\\":true} by version 2 of the rules"}}	\N
19	1005	plant	rows	\\x7f1f77e122b930256b5431b1c822a1f0cf3b2454717c4886ce48d6493d32f62b0c44723461b22fd9abf477873485b7bc819429b6a5d98f124eb7f83dfcb29168534f10189927087c90e8353323294311c22632020963966289009c309f4f54d5	{"kind":"rows","at":"2026-12-31T04:50:28Z","stream":"plant","range":{"first_seq":1005,"next_seq":1020,"first_key":1099511627781,"last_key":1099511627788,"segment":3},"messages":{"492336":"1 2o+uRF15fJjr+vpW2DyRhc2aoLeDkFbSWW+WlEX6NfhbhkrKdAVqGwAAAAA","499636":"13 sjaf83T72UghBamEqaF1voBA9ulpTRuF/jlcS4p9v8NTp/kDOuSBewAAAAA"},"facts":{"492346":"4 0hEUZnzKYQ63ag+DMVrGOXZEvlE/OmnxHasLHS+pTtF4E0lVYTNGtDSJgdI","499636":"6 +Q+pd0Pyk95sl++4IHbzqd+lffrx3iAgmzQ/rHl/44hRXHgSZJd63Tfq+tE"}}	\N
18	9	plant	names	\\x310dfe53d1dafdae7a89ba4fdc499f6ab09d05f6ee01ef8395971a02e0d973a0	{"kind":"names","at":"2026-12-31T04:50:28Z","stream":"plant","names":[{"id":4,"sha256":"df832ffa164544e1dc3c82921d2d2d1494be371d0340fdc94acc8c768ed7cfd7"},{"id":5,"sha256":"3a221f7fde1d15f75112f99bca79590e12410c39f7340b93723fddb33e8833f5"},{"id":6,"sha256":"3da117c9f7b6cdb099cf530862cde84c865e4abbeefffffc0889c3ce7aefab6c"},{"id":7,"sha256":"cd10a674418fa53e762a836014fa977c0a867fe5bcc21037a19499f6710f35a1"},{"id":8,"sha256":"520503964f9696e7c0be7b673c38d05bca0807d8a72dece10765cdccf45c2a05"},{"id":9,"sha256":"8119c81777f54c73a6244b03d86f7965ae404ea33bbece9ea62d3bfe95704814"}]}	{"4": ["oven/2", "temp"], "5": ["oven/1", "mode"], "6": ["oven/1", "lit"], "7": ["oven/4", "temp"], "8": ["door", "value"]}
20	10		act	\\x8f74da281b7411c034bdbb86be7435094fbd73214ebc78ab25a603072f09e751	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":10,"at":"2026-12-31T04:50:28.580751Z","stream":"plant","kind":"erase","name":"test","database_user":"reckon","reason":"For the record.","detail":"seq 1019, with 1 fact and 0 dead letters"}}	\N
21	9	plant	names	\\x214c71c6e1191daa0de009768677e365f7c5c2129d1f7ebdd8e140ca691c15c3a74336766134808dd0cfd84c0d2d6c332c50a6d4b7f08f9801d884040c392937	{"kind":"names","at":"2026-12-31T04:50:28Z","stream":"plant","cause":10,"names":[{"id":9,"gone":true}]}	\N
22	1005	plant	rows	\\x57171bae4d88f6ab9251e65075c2e8c47e86fe32c9b2603baba62609bb78d4f1	{"kind":"rows","at":"2026-12-31T04:50:28Z","stream":"plant","changes":19,"cause":10,"range":{"first_seq":1005,"next_seq":1020,"first_key":1099511627781,"last_key":1099511627788,"segment":3},"messages":{"499636":"13 XATYiVA5yCjxGOcREChVbIniRQgWTc5wJfk8AHO1VI5nTEDlac6irQAAAAA"},"facts":{"499636":"5 qwbGEdmGi9u6oqvADM6EcmZTXqM1YUnRK7mbzhfZb3w4og0/dpBEN1ldOWQ"}}	\N
23	11		act	\\x6e0e998c7e4f8f22464e9b9ed67331ad6f1efe05cd43ffbbca246c1a15e2b835b1757b2500ff6e2ce3a4543412f7c6346af6e82a9beaa9f64f4604d873a534b5b58142a59f630be6bf87375371a7104316322fca2e6ea6eabfa7ab13dffd3305eb23b2cdd14623c0d16b08d080af9f027140522d9735ff74a6bf9c83b85a4678	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":11,"at":"2026-12-31T04:50:28.6234Z","stream":"plant","kind":"silence","ref":1,"name":"test","database_user":"reckon","reason":"For the record.","detail":"silence 1 from 2026-12-31T04:50:28Z to 2026-12-31T05:50:28Z"}}	\N
24	12		act	\\x50d866abd1d5fa06eae7c808b05ad12866d4c3d867d1d89a1d62ea2a3d0a1b29	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":12,"at":"2026-12-31T04:50:28.641186Z","kind":"token_create","name":"test","database_user":"reckon","reason":"For the record.","detail":"token dashboard, with the role viewer"}}	\N
25	13		act	\\x2c7e2a000aa82027ffb3540e24455cacea81fd2aae4bb7207129e928fe524f0226097d4a3cad6200da8cee576cb453db372da7d435daad2dd11b5658cd3b1dc6	{"kind":"act","at":"2026-12-31T04:50:28Z","act":{"id":13,"at":"2026-12-31T04:50:28.670494Z","stream":"plant","kind":"rename","name":"test","database_user":"reckon","reason":"For the record.","detail":"device \\"oven/8\\" to \\"kiln\\""}}	\N
26	10	plant	names	\\x686eb4cc386f70c2e60bc6dce8762047acc44217be8b0b1f861f113ecd3018d7	{"kind":"names","at":"2026-12-31T04:50:28Z","stream":"plant","names":[{"id":10,"sha256":"e81faed4458fe3c399d715952e1f3e1184702151a41dfd2c7edcd09810f516a5"}]}	{"10": ["oven/8", "temp"]}
27	10	plant	names	\\xbc483f02b1227beadeb120b05f8243db434dccbac4a206ae678e103ff32b2d67c0d86dd4f47dccf503a7b0e0cc83cf92729aff858cf09c4f470792d1380e74b577f722b94b242b2a69b702a71490ee0bf78656694a11eec2365e3d1c188b2b71	{"kind":"names","at":"2026-12-31T04:50:28Z","stream":"plant","cause":13,"names":[{"id":10,"sha256":"b08eb150485e97bccf09ed9b9c43b48ebf514e82d65c74feacbae4c38f51e229"}]}	{"10": ["kiln", "temp"]}
28	1020	plant	rows	\\xd3ab054fc9bb69ea6ec848d922e1875e73d4f3c52a85a474f4c99678f457f338	{"kind":"rows","at":"2026-12-31T04:50:28Z","stream":"plant","range":{"first_seq":1020,"next_seq":1021,"first_key":1099511627789,"last_key":1099511627789,"segment":3},"messages":{"499636":"1 c0EmLLX2S9N15y8suYUtyksWBROcCDvdslo1FFfGDQ1ZYFxpG/A1JAAAAAA"},"facts":{"499636":"1 ND5wG88C6QPemxPrb/1uk8m97TVtirrd6a1G+QYDQrA6wx8VIW/ZgEufNtY"}}	\N
29	11	plant	names	\\xb05c62e9373a884689de8568003b48aaf816e654412c061d5a74b568265d2bfcb05196c8706c26a020f5341a9c749ce7a28a100e90f55a59a2af28b302792cdd	{"kind":"names","at":"2026-12-31T04:50:28Z","stream":"plant","names":[{"id":11,"sha256":"f24083cc16ed1ddfd61494090a3386920ecfd03f967978a6a945ceb21f416675"}]}	{"11": ["oven/7", "temp"]}
30	1021	plant	rows	\\x7b827453007759bac592334d5665ee1e956e0748247d60f39494f97c5cebdf36	{"kind":"rows","at":"2026-12-31T04:50:28Z","stream":"plant","range":{"first_seq":1021,"next_seq":1022,"first_key":1099511627790,"last_key":1099511627790,"segment":3},"messages":{"499636":"1 CEux2NMDZRMpJSkntJksziCgilZPXaTL2xqoLF1niOAIf5yKZPNSpQAAAAA"},"facts":{"499636":"1 uN1drtSDE9WzbgmYRR/NTKRiCIeBi3RRyayyPCwWfh4ckL6vbUiA1jo4MYc"},"doubt":{"hours":[[499632,499656]],"text":"Batch 14 (seq 1021 to 1021) does not balance: the facts or dead letters of seq 1021 are not those that were written."}}	\N
\.
COPY reckon.seal_start (at, last_signal) FROM stdin;
2026-12-31 04:50:27.938236+00	0
\.
COPY reckon.seal_reviews (stream, first_seq, next_seq, first_key, last_key, replay_id, suspect_hours, looked_at) FROM stdin;
plant	1021	1022	1099511627790	1099511627790	\N	{}	2026-12-31 04:50:28.733384+00
\.
COPY reckon.seal_checks (stream, next_seq, failure, failed_at, from_hour, to_hour, verification) FROM stdin;
plant	0	Rows had already been changed when they were sealed. Batch 14 (seq 1021 to 1021) does not balance: the facts or dead letters of seq 1021 are not those that were written.	2026-12-31 04:50:28.780364+00	499632	499656	\N
\.
COPY reckon.first_names (id, stream, device, name) FROM stdin;
10	plant	oven/8	temp
1	plant	g/n	x
\.
COPY reckon.tokens (hash, name, role, stream, created_at, created_by, expires_at, revoked_at) FROM stdin;
\\x3c469e9d6c5875d37a43f353d4f88e61fcf812c66eee3457465a40b0da4153e0	dashboard	viewer	\N	2026-12-31 04:50:28.641186+00	test	\N	\N
\.
COPY reckon.logins (hash, name, role, stream, token, expires_at) FROM stdin;
\\xd7e83e28a04b537e64424546b14caf9b67bad2f28dabce68116e0d372319fa00	dashboard	viewer	\N	\\x3c469e9d6c5875d37a43f353d4f88e61fcf812c66eee3457465a40b0da4153e0	2026-12-31 05:50:28.642651+00
\.
COPY reckon.erasures (seq, act_id, arrived_at, facts, dead_letters, first_time, last_time, unfinished, stream) FROM stdin;
1019	10	2026-12-31 04:50:28.537157+00	1	0	2026-12-31 04:50:28.537157+00	2026-12-31 04:50:28.537157+00	f	plant
\.
COPY reckon.jobs (id, kind, stream, request, started_at, alive_until, ended_at, result, failure) FROM stdin;
32T2UANKYJ4AW33L	recount	plant	all	2026-12-31 04:50:28.638831+00	2026-12-31 04:50:48.638831+00	\N	\N	
\.
SELECT setval('reckon.act_log_id_seq', 16);
SELECT setval('reckon.alerts_id_seq', 1);
SELECT setval('reckon.deliveries_id_seq', 1);
SELECT setval('reckon.dismissals_id_seq', 1);
SELECT setval('reckon.gap_log_id_seq', 2);
SELECT setval('reckon.import_log_id_seq', 2);
SELECT setval('reckon.landing_id_seq', 1027);
SELECT setval('reckon.problems_id_seq', 7);
SELECT setval('reckon.replays_id_seq', 3);
SELECT setval('reckon.signals_id_seq', 12);
SELECT setval('reckon.silences_id_seq', 1);
SELECT setval('reckon.streams_id_seq', 1);
SELECT setval('reckon.write_offs_id_seq', 2);
ALTER TABLE reckon.dismissals ENABLE TRIGGER USER;
ALTER TABLE reckon.import_log ENABLE TRIGGER USER;
ALTER TABLE reckon.landing ENABLE TRIGGER USER;
ALTER TABLE reckon.replays ENABLE TRIGGER USER;
ALTER TABLE reckon.rules ENABLE TRIGGER USER;
ALTER TABLE reckon.settings ENABLE TRIGGER USER;
ALTER TABLE reckon.silences ENABLE TRIGGER USER;
ALTER TABLE reckon.write_offs ENABLE TRIGGER USER;
